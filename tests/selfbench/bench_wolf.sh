# shellcheck shell=bash
# False alarms between real runs of the running kernel. One side is measured after the other, as
# after a reboot, and the new side of one pair is the old side of the next.

. "$ROOT/tests/lib/native.sh"
need_perf_event

# alarms OLD NEW: prints 1 if any case is slower or faster
alarms() {
	perfcost compare --results store --format csv "$1" "$2" >out || [ $? -eq 1 ] || exit 1
	grep -E ',(slower|faster)$' out >&2 && echo 1 || echo 0
}

one=0 five=0
for side in {0..20}; do
	expect 0 perfcost run --results store --quick --runs 5 --name "side$side"
	runs=("store/side$side"/*)
	if [ "$side" -gt 0 ]; then
		found=$(alarms "${last:?}" "${runs[0]}")
		one=$((one + found))
		found=$(alarms "side$((side - 1))" "side$side")
		five=$((five + found))
	fi
	last=${runs[0]}
done
target 'false alarms in 20 real pairs, one run a side' "$one" 1
target 'false alarms in 20 real pairs, five runs a side' "$five" 1
