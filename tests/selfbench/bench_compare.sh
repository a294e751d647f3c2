# shellcheck shell=bash
# "compare" of two kernels, in a store of two and in one of 2,000, and with their profiles.
. "$ROOT/tests/lib/kernels.sh"

# kernel NAME: ten runs of 300 cases in five rounds
kernel() {
	local run

	for run in {1..10}; do
		mkdir -p "store/$1/$run"
		cp "$ROOT"/tests/data/format-1/*/*/env.csv "store/$1/$run"
		awk -v seed="$RANDOM" 'BEGIN {
			srand(seed)
			print "case,unit,round,status,samples,min,p25,median,p75,p99,max,note"
			for (n = 1; n <= 300; n++)
				for (round = 1; round <= 5; round++)
					printf "read/sw/%d/group,ticks,%d,ok,1000,900,990,%d,1090,1500.5,9000,\n",
						n, round, 1000 + 80 * rand()
		}' >"store/$1/$run/results.csv"
	done
}

# The best of five, since only the load of the machine can add to it.
fastest() {
	for _ in {1..5}; do
		timed "$PERFCOST" compare --results store old new
		echo "${seconds:?}"
	done | sort -n | sed -n 1p
}

RANDOM=1
kernel old
kernel new
target 'compare, 10 runs x 300 cases a side, 2 kernels stored' "$(fastest)" 0.2 s
for copy in {3..2000}; do
	cp -al store/old "store/6.$copy"
done
target 'the same, 2000 kernels stored' "$(fastest)" 0.2 s

rm -r store
for version in old:52 new:53; do
	image=$(debian_image "linux-image-6.1.0-${version#*:}-cloud-amd64")
	echo "kernel \"${version%:*}\" { image = \"$image\" }"
done >kernels.conf
expect 0 perfcost run --results store -j 2
expect 1 perfcost compare --results store old new
has out '^  __event_disable \(new\)'
target 'compare with causes and coverage, the core suite' "$(fastest)" 0.5 s
