# shellcheck shell=bash
# Help, manual and completion stay in step.

commands() {
	perfcost --help | sed -n '/^commands:/,/^$/s/^  \([a-z-]*\) .*/\1/p'
}

# options_in INDENT: the long options that start a line of stdin
options_in() {
	sed -En "s/^ {$1}(-., )?(--[a-z-]+)( .*|$)/\2/p" | sort | xargs
}

render_manual() {
	need man
	perfcost manual >perfcost.1
	MANWIDTH=1000 man --warnings=w -l perfcost.1 >manual 2>err
	same "$(cat err)" ''
}

# offers WORD...: what completion offers for the last word
offers() {
	[ -e script ] || perfcost completion >script
	bash -c '. ./script; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _perfcost
		printf "%s\n" "${COMPREPLY[@]}"' bash "$PERFCOST" "$@" | sort | paste -sd' '
}

test_help_manual_and_completion_have_the_same_commands_and_options() {
	local command in_help

	render_manual
	same "$(sed -n '/^COMMANDS/,/^EXIT/s/^   \([a-z-]*\): .*/\1/p' manual | xargs)" "$(commands | xargs)"
	same "$(offers '')" "$({ commands && printf '%s\n' help --help --version; } | sort | xargs)"
	has <(perfcost run --help | options_in 2) '--kernel .*--name'
	for command in $(commands); do
		in_help=$(perfcost "$command" --help | sed -n '/^options:/,$p' | options_in 2)
		same "$(offers "$command" -- | sed 's/--help//' | xargs)" "$in_help"
		same "$(awk -v head="$command:" '/^(   )?[A-Za-z]/ { on = $1 == head } on' manual |
			options_in 7)" "$in_help"
	done
}

test_the_manuals_examples_use_real_commands_and_options() {
	local words word count=0

	render_manual
	has manual "^$(perfcost --version)"
	while read -ra words; do
		expect 0 perfcost "${words[1]}" --help
		for word in "${words[@]}"; do
			[[ $word != --* ]] || has out "^  (-., )?$word( |$)"
		done
		count=$((count + 1))
	done < <(sed -n '/^EXAMPLES/,/^SEE/{/^  *perfcost /p}' manual)
	[ "$count" -ge 5 ]
}

test_completion_offers_choices_cases_kernels_and_folders() {
	# shellcheck disable=SC2016 # it must not be run
	mkdir -p 'my store' store/{6.1,6.2,@explanations,'6$(touch ran)'}
	printf '%s\n' 'kernel "mine" { }' '# kernel "minor" { }' 'host "box" { ssh = "box" }' >kernels.conf
	same "$(offers compare --format '')" 'csv json markdown table'
	same "$(offers compare --format = j)" json
	same "$(offers compare --results store 6.)" '6.1 6.2'
	same "$(offers report --results my)" 'my store'
	same "$(offers run --only '')" mine
	same "$(offers run --target '')" 'box exact kvm native'
	same "$(offers explain --case clock_gettime/mono)" clock_gettime/monotonic
	same "$(offers explain mi)" mine
	same "$(offers help rep)" report
	same "$(offers run --runs '')" ''
	offers compare --results store '' >/dev/null
	[ ! -e ran ]
}
