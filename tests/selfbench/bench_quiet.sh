# shellcheck shell=bash
# How well quiet cycles repeat, on an idle CPU and on a busy one.

. "$ROOT/tests/lib/native.sh"
need_perf_event
unset PERFCOST_WAIT
cases=({enable,disable,read}/sw/1/group)

measure() {
	expect 0 perfcost run --results store "${cases[@]/#/--case=}" --case syscall "$@"
}

# Reads a figure from each of ten runs, and prints their coefficient of variation in percent.
scatter() {
	awk '{ sum += $1; squares += $1 * $1 }
		END { if (NR == 10) printf "%.2f\n", 100 * sqrt((squares - sum * sum / NR) / (NR - 1)) / (sum / NR) }'
}

# each_run NAME COMMAND...: runs it with each of the kernel's results.csv as its first argument
each_run() {
	for csv in "store/$1"/*/results.csv; do
		"$2" "$csv" "${@:3}"
	done
}

run_median() {
	field "$1" "$2" median | sort -g | sed -n 3p
}

# A VM's neighbours can keep the core busy for a whole run. One that says so has no level to count.
marked=0
for ((runs = 0; runs < 10 && marked < 10; runs++)); do
	measure --name idle
	newest=$(printf '%s\n' store/idle/* | tail -n 1)
	if grep -q 'the machine was busy' "$newest/results.csv"; then
		rm -r "$newest"
		((marked++, runs--)) || true
		continue
	fi
	cpu=$(env_value "$(find store -name env.csv | head -n 1)" cpu_index)
	taskset -c "$cpu" perf bench syscall basic -l 1000000 2>/dev/null |
		awk '/usecs\/op/ { print $1 }' >>perf_bench || true
done
echo "       $marked other runs said that the machine was busy"
for name in "${cases[@]}"; do
	quiet=$(each_run idle level "$name" quiet_cycles | scatter)
	medians=$(each_run idle run_median "$name" | scatter)
	target "$name, scatter of quiet_cycles over 10 runs" "$quiet" 1 %
	target "  that, over the scatter of their medians ($medians%)" "$(ratio "$quiet" "$medians")" 0.2
done
perf_scatter=$(scatter <perf_bench)
echo "       syscall: quiet_cycles scatter by $(each_run idle level syscall quiet_cycles | scatter)%," \
	"and 'perf bench syscall' ${perf_scatter:+by }${perf_scatter:-is not installed}${perf_scatter:+%}"

with_busy_loop "$cpu" measure --name busy --cpu "$cpu"
for name in "${cases[@]}"; do
	if field store/busy/*/results.csv "$name" status | grep -q unstable; then
		echo "met    $name beside a busy loop: marked unstable"
		continue
	fi
	idle=$(each_run idle level "$name" quiet_cycles | sort -g | sed -n 5p)
	target "$name beside a busy loop, against idle" "$(each_run busy level "$name" quiet_cycles |
		awk -v idle="$idle" '{ printf "%.1f", 100 * ($1 > idle ? $1 / idle - 1 : 1 - $1 / idle) }')" 3 '% apart'
done
