# shellcheck shell=bash
# What recording adds to an exact run, and how soon explain answers from the store.
# shellcheck disable=SC2154 # timed sets $seconds
. "$ROOT/tests/lib/kernels.sh"

# cpu_seconds COMMAND...: its own and its children's
cpu_seconds() {
	/usr/bin/time -f '%U %S' -o timing "$@" >out 2>err || fail "$(cat err)"
	awk 'END { print $1 + $2 }' timing
}

need qemu-system-x86_64
old=$(debian_image linux-image-6.1.0-52-cloud-amd64)
new=$(debian_image linux-image-6.1.0-53-cloud-amd64)
mkdir unplugged
cp "$BUILD"/microbench-* unplugged

# Taking turns, so that a change in the machine's speed hits both alike.
for turn in 1 2 3; do
	cpu_seconds env PERFCOST_LIBEXEC=unplugged "$PERFCOST" run --kernel "$new" --results "bare$turn" >>bare
	has err 'without profiles'
	cpu_seconds "$PERFCOST" run --kernel "$new" --name new --results "store$turn" >>recorded
	lacks err 'without profiles'
done
bare=$(sort -n bare | sed -n 2p)
recorded=$(sort -n recorded | sed -n 2p)
target "CPU time of the core suite with profiles ($recorded s) over without ($bare s)" \
	"$(ratio "$recorded" "$bare")" 1.35

timed "$PERFCOST" run --kernel "$old" --name old --results store1
timed "$PERFCOST" explain --results store1 --case disable/sw/1/group old new
has out '__event_disable'
target "explaining two stored kernels" "$seconds" 0.5 s
