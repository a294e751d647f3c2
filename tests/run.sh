#!/usr/bin/env bash
# Runs cmocka programs and shell test files: run.sh [--only WORD] FILE...
# Each test_* function of a shell file runs in a fresh shell and an empty folder.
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
export SHARED=$work/shared
mkdir "$SHARED"
passed=0 failed=0 skipped=0

report() {
	if [[ $1 == skip && -n ${ONLY_HARDWARE_SKIPS:-} && $2 != *'(hardware: '* ]]; then
		set -- FAIL "$2: only missing hardware may skip a test here"
	fi
	case $1 in
	ok) passed=$((passed + 1)) ;;
	skip) skipped=$((skipped + 1)) ;;
	FAIL) failed=$((failed + 1)) ;;
	esac
	printf '%-4s %s\n' "$1" "$2"
}

run_unit() {
	local name=${1##*/} dir line status reason failed_before=$failed

	dir=$(mktemp -d "$work/unit.XXXXXX")
	(cd "$dir" && CMOCKA_MESSAGE_OUTPUT=STDOUT timeout 300 "$1") >"$work/log" 2>&1
	status=$?
	reason=$(grep -m 1 '^skip:' "$work/log")
	while IFS= read -r line; do
		case $line in
		'[       OK ] '*) report ok "$name: ${line#*] }" ;;
		'[  SKIPPED ] '*) report skip "$name: ${line#*] } (${reason#skip: })" ;;
		'[  FAILED  ] '*) report FAIL "$name: ${line#*] }" ;;
		'[==========] '*' run.') break ;;
		esac
	done <"$work/log"
	[ "$status" -ne 0 ] || return 0
	[ "$failed" -gt "$failed_before" ] || report FAIL "$name: exit status $status"
	sed 's/^/     /' "$work/log"
}

run_function() {
	local file=$1 function=$2 dir status started=$SECONDS label

	dir=$(mktemp -d "$work/test.XXXXXX")
	chmod 755 "$dir"
	# shellcheck disable=SC2016 # the inner shell expands these
	(cd "$dir" && timeout -k 10 "${TEST_TIMEOUT:-1500}" bash -c \
		'. "$ROOT/tests/lib/test.sh"; . "$1"; "$2"' test "$file" "$function") \
		>"$work/log" 2>&1 </dev/null
	status=$?
	label="$(basename "$file" .sh): ${function#test_}"
	[ $((SECONDS - started)) -lt 5 ] || label+=" ($((SECONDS - started)) s)"
	if [ "$status" -eq 0 ]; then
		report ok "$label"
	elif [ "$status" -eq 77 ]; then
		report skip "$label ($(tail -n 1 "$work/log"))"
	else
		report FAIL "$label"
		tail -n 60 "$work/log" | sed 's/^/     /'
	fi
	chmod -R u+w "$dir"
	rm -rf "$dir"
}

for file in "$@"; do
	[[ ${file##*/} == *"$only"* ]] || continue
	file=$(realpath "$file")
	if [[ $file != *.sh ]]; then
		run_unit "$file"
		continue
	fi
	while read -r function; do
		[[ $function != *"${ONLY_TEST:-}"* ]] || run_function "$file" "$function"
	done < <(sed -n 's/^\(test_[A-Za-z0-9_]*\)().*/\1/p' "$file")
done

echo "$passed passed, $failed failed, $skipped skipped"
[ "$failed" -eq 0 ] && [ $((passed + skipped)) -gt 0 ]
