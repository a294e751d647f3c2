# shellcheck shell=bash
# Our medians against those of a minimal hand-written loop, in pairs of runs on one CPU.
pairs=61

cc -O2 -static -D_GNU_SOURCE -o minimal "$ROOT/tests/selfbench/minimal.c"
for name in {enable,disable,read}/sw/1/group syscall; do
	for ((i = 0; i < pairs; i++)); do
		rm -rf store
		perfcost run --results store --rounds 1 --samples 1000 --case "$name" >/dev/null 2>&1
		cpu=$(env_value store/host/*/env.csv cpu_index)
		echo "$(field store/host/*/results.csv "$name" median) $(taskset -c "$cpu" ./minimal "${name%%/*}")"
	done >pairs
	middle=$(awk '{ print $1 / $2 }' pairs | sort -g | sed -n "$((pairs / 2 + 1))p")
	target "$name against a hand-written loop (median ratio $middle)" \
		"$(awk -v r="$middle" 'BEGIN { printf "%.1f", 100 * (r > 1 ? r - 1 : 1 - r) }')" 5 '% apart'
done
