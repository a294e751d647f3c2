# shellcheck shell=bash
# Real kernels, built from Debian's source package. All these share one full build.
. "$ROOT/tests/lib/guest.sh"
. "$ROOT/tests/lib/linux.sh"

CORE=kernel/events/core.c

# commit SUBJECT: commits the changes in the working folder, and prints the hash
commit() {
	git commit -qam "$1"
	git rev-parse HEAD
}

# harmless NAME COUNT: commits that leave the image as it is
harmless() {
	for i in $(seq "$2"); do
		echo "$1 $i" >>"$1"
		git add --force "$1"
		commit "Note $i in $1" >/dev/null
	done
}

median() {
	field store/"$1"/*/results.csv "$2" median
}

test_one_nop_in_the_enable_path_reads_as_plus_one_there_and_zero_on_disable() {
	need qemu-system-x86_64
	repo=$(linux_repo)
	patched=$(
		cd "$repo" || exit
		insert_code $CORE __perf_event_enable "$(nops 1)"
		commit "Add a nop"
	)
	printf 'kernel "%s" { git = "%s" rev = "%s" }\n' base "$repo" base nop "$repo" "$patched" \
		>kernels.conf
	expect 0 perfcost run --results store --case '*able/sw/1/group' --case syscall
	same "$(median nop enable/sw/1/group)" $(($(median base enable/sw/1/group) + 1))
	same "$(median nop disable/sw/1/group)" "$(median base disable/sw/1/group)"
	same "$(env_value store/nop/*/env.csv commit)" "$patched"
	same "$(env_value store/nop/*/env.csv config_hash)" "$(env_value store/base/*/env.csv config_hash)"
	same "$(git -C "$repo" status --porcelain --ignored)" ''

	expect 0 perfcost explain --case enable/sw/1/group --format csv base nop
	same "$(awk -F, 'NR > 1 && $4 != 0 { print $1, $4 + 0 }' out)" "__perf_event_enable 1"
}

test_built_in_config_runs_the_core_suite_and_keeps_its_symbols() {
	need qemu-system-x86_64
	repo=$(linux_repo)
	expect 0 perfcost run --results store --kernel "git:$repo@base" --name base
	same "$(awk -F, '$10 == "failed"' store/base/*/results.csv)" ''
	holds "$(figures store/base/*/results.csv | wc -l) >= 300"
	same "$(env_value store/base/*/env.csv kernel_warnings)" ''
	vmlinux=$(kernel_fact "git:$repo@base" vmlinux)
	same "$(kernel_fact "$vmlinux" kernel_identity)" "$(env_value store/base/*/env.csv kernel_identity)"
	same "$(kernel_fact "$vmlinux" vmlinux)" "$vmlinux"
}

# Sets $good, $broken, $first, $second and $merge. The side branch forks before the good end.
make_history() {
	harmless README 1
	git branch -f side
	harmless README 1
	good=$(git rev-parse HEAD)
	harmless README 2
	insert_code $CORE __perf_event_disable "$(nops 40)"
	first=$(commit "perf: Check more on disable")
	harmless README 3
	echo 'asm(".pushsection .text; .fill 777, 1, 0xcc; .popsection");' | cat - $CORE >moved
	mv moved $CORE
	commit "perf: Move all the code" >/dev/null
	harmless README 1
	echo '#error unfinished' >>kernel/events/callchain.c
	broken=$(commit "perf: Start on call chains")
	git revert --no-edit HEAD >/dev/null
	git branch -f trunk

	git checkout -q side
	harmless SIDE 2
	insert_code $CORE _perf_event_disable "$(nops 60)"
	second=$(commit "perf: Prepare for a disable")
	harmless SIDE 2
	git checkout -q --detach trunk
	git merge -q --no-edit side >/dev/null
	merge=$(git rev-parse HEAD)
	harmless README 3
}

test_bisect_names_two_regressions_and_their_functions_though_it_is_killed() {
	need qemu-system-x86_64 jq
	repo=$(linux_repo)
	pushd "$repo" >/dev/null || exit
	make_history
	popd >/dev/null || exit
	holds "$(git -C "$repo" rev-list --count "$good..") >= 16"
	bisect=("$PERFCOST" bisect --case disable/sw/1/group --git "$repo" --good "$good" --bad HEAD
		--format json --no-hint --results store)

	"${bisect[@]}" >/dev/null 2>first.log &
	until grep -q '^step 2' first.log; do
		kill -0 $! || fail "$(cat first.log)"
		sleep 0.1
	done
	sleep 1.5
	kill -KILL $!
	wait $! || true

	expect 0 "${bisect[@]}"
	cat first.log err
	has err 'measured before'
	same "$(jq -r '.culprits[] | "\(.id) \(.new - .old)"' out)" "$first 40"$'\n'"$second 60"
	same "$(jq -r '.culprits[1].merge' out)" "$merge"
	same "$(jq -r '.culprits[0].functions[].function' out)" __perf_event_disable
	same "$(jq -r '.culprits[1].functions[].function' out)" _perf_event_disable
	same "$(jq -r '.skipped[].id' out)" "$broken"
	same "$(git -C "$repo" status --porcelain --ignored)" ''
	nothing_left
}
