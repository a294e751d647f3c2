# shellcheck shell=bash
# Verdicts between real runs of the running kernel: unchanged, and with a seccomp filter that makes
# one case 5% dearer. One side is measured after the other, as after a reboot. To save time, each
# comparison shares runs with its neighbours.

. "$ROOT/tests/lib/native.sh"
need_perf_event
unset PERFCOST_WAIT
# The shortest filter adds more than 5% to a call for one event.
slowed=enable/sw/16/group
mapfile -t cases < <(perfcost list --quick --case '*able/sw/*' --case 'read/sw/*' | grep -v cold)
cc -O2 -o slowdown "$ROOT/tests/selfbench/slowdown.c"

# Prints the cycles of the slowed case, under the command that is given.
cycles_under() {
	rm -rf trial
	expect 0 "$@" "$PERFCOST" run --results trial --case "$slowed"
	level trial/*/*/results.csv "$slowed" quiet_cycles
}

# measure NAME RUNS [COMMAND...]
measure() {
	expect 0 "${@:3}" "$PERFCOST" run --results store --name "$1" --runs "$2" \
		"${cases[@]/#/--case=}"
}

# verdicts COUNT RUN...: compares the first COUNT runs with the rest
verdicts() {
	rm -rf pair
	mkdir -p pair/{old,new}
	cp -r "${@:2:$1}" pair/old
	cp -r "${@:$1+2}" pair/new
	perfcost compare --results pair --format csv old new >out || [ $? -eq 1 ] || exit 1
	awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
		{ print $at["case"], $at["verdict"], $at["change_pct"] }' out
}

# The filter has a cost of its own, and then one for each instruction.
plain=$(cycles_under env)
short=$(cycles_under ./slowdown 0)
long=$(cycles_under ./slowdown 1000)
length=$(awk "BEGIN { n = 1000 * (1.05 * $plain - $short) / ($long - $short); print (n > 0 ? int(n) : 0) }")

measure plain 25
measure slow 6 ./slowdown "$length"
plain_runs=(store/plain/*/) slow_runs=(store/slow/*/)
for i in {0..19}; do
	verdicts 1 "${plain_runs[@]:i:2}" | sed "s/^/$i /" >>one
	verdicts 3 "${plain_runs[@]:i:6}" | sed "s/^/$i /" >>three
done
for i in {0..9}; do
	verdicts 3 "${plain_runs[@]:2*i:3}" "${slow_runs[@]:i % 4:3}" | awk -v name="$slowed" '$1 == name'
done >found

alarms() {
	awk '$3 ~ /slower|faster/ && !seen[$1]++ { count++ } END { print count + 0 }' "$1"
}
target 'false alarms in 20 real comparisons, one run a side' "$(alarms one)" 1
target 'false alarms in 20 real comparisons, three runs a side' "$(alarms three)" 1
target "  of their ${#cases[@]} cases, not called the same" \
	"$(awk '$3 != "same" { other++ } END { printf "%.0f", 100 * other / NR }' three)" 50 %
rise=$(awk '{ sum += $3 } END { printf "%.1f", sum / NR }' found)
target "a real slowdown of $rise%, missed in 10 comparisons" "$((10 - $(grep -c slower found || true)))" 1
target '  its size' "$rise" 6 %
