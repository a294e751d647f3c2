#!/usr/bin/env bash
# Runs cmocka programs and shell test files: run.sh [--only WORD] FILE...
# Each test_* function of a shell file runs in a fresh shell and an empty folder.
# JOBS files run at a time, one for each CPU by default.
# With ONLY_TEST=WORD, only the functions whose names hold WORD run.
# With ONLY_HARDWARE_SKIPS=1, a skip fails unless its reason starts with "hardware: ".
set -uo pipefail

ROOT=$(cd "$(dirname "$0")/.." && pwd)
export ROOT BUILD=${BUILD:-$ROOT/build}
only=
if [ "${1:-}" = --only ]; then
	only=$2
	shift 2
fi

work=$(mktemp -d "${TMPDIR:-/tmp}/perfcost-tests.XXXXXX")
chmod 755 "$work"
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
mkdir "$work/taken"
touch "$work/tally"

report() {
	if [[ $1 == skip && -n ${ONLY_HARDWARE_SKIPS:-} && $2 != *'(hardware: '* ]]; then
		set -- FAIL "$2: only missing hardware may skip a test here"
	fi
	echo "$1" >>"$work/tally"
	printf '%-4s %s\n' "$1" "$2"
}

run_unit() {
	local name=${1##*/} dir line status reason

	dir=$(mktemp -d "$work/unit.XXXXXX")
	(cd "$dir" && CMOCKA_MESSAGE_OUTPUT=STDOUT timeout 300 "$1") >"$log" 2>&1
	status=$?
	reason=$(grep -m 1 '^skip:' "$log")
	while IFS= read -r line; do
		case $line in
		'[       OK ] '*) report ok "$name: ${line#*] }" ;;
		'[  SKIPPED ] '*) report skip "$name: ${line#*] } (${reason#skip: })" ;;
		'[  FAILED  ] '*) report FAIL "$name: ${line#*] }" ;;
		'[==========] '*' run.') break ;;
		esac
	done <"$log"
	[ "$status" -ne 0 ] || return 0
	grep -q '^\[  FAILED  \]' "$log" || report FAIL "$name: exit status $status"
	sed 's/^/     /' "$log"
}

run_function() {
	local file=$1 function=$2 dir status started=$SECONDS label

	dir=$(mktemp -d "$work/test.XXXXXX")
	chmod 755 "$dir"
	# shellcheck disable=SC2016 # the inner shell expands these
	(cd "$dir" && timeout -k 10 "${TEST_TIMEOUT:-1500}" bash -c \
		'. "$ROOT/tests/lib/test.sh"; . "$1"; "$2"' test "$file" "$function") \
		>"$log" 2>&1 </dev/null
	status=$?
	label="$(basename "$file" .sh): ${function#test_}"
	[ $((SECONDS - started)) -lt 5 ] || label+=" ($((SECONDS - started)) s)"
	if [ "$status" -eq 0 ]; then
		report ok "$label"
	elif [ "$status" -eq 77 ]; then
		report skip "$label ($(tail -n 1 "$log"))"
	else
		report FAIL "$label"
		tail -n 60 "$log" | sed 's/^/     /'
	fi
	chmod -R u+w "$dir"
	rm -rf "$dir"
}

run_file() {
	local function

	if [[ $1 != *.sh ]]; then
		run_unit "$1"
		return
	fi
	while read -r function; do
		[[ $function != *"${ONLY_TEST:-}"* ]] || run_function "$1" "$function"
	done < <(sed -n 's/^\(test_[A-Za-z0-9_]*\)().*/\1/p' "$1")
}

# Takes each file that no other job has taken.
run_job() {
	local file

	log=$work/log.$1
	export SHARED=$work/shared.$1
	mkdir "$SHARED"
	for file in "${@:2}"; do
		[[ ${file##*/} == *"$only"* ]] || continue
		! mkdir "$work/taken/${file//\//-}" 2>/dev/null || run_file "$(realpath "$file")"
	done
}

# Unlike "&", a pipeline leaves SIGINT as it is for the tests.
run_jobs() {
	if [ "$1" -gt 1 ]; then
		run_jobs $(($1 - 1)) "${@:2}" | run_job "$@" >&3 3>&-
	else
		run_job "$@" >&3 3>&-
	fi
}

run_jobs "${JOBS:-$(nproc)}" "$@" 3>&1
passed=$(grep -cx ok "$work/tally")
failed=$(grep -cx FAIL "$work/tally")
skipped=$(grep -cx skip "$work/tally")
echo "$passed passed, $failed failed, $skipped skipped"
[ "$failed" -eq 0 ] && [ $((passed + skipped)) -gt 0 ]
