# shellcheck shell=bash
# Lab hosts that take time, most of them real kernels. Only guests are ever kexeced or tuned.
. "$ROOT/tests/lib/labguest.sh"

test_a_guest_kexecs_between_two_debian_kernels_and_a_fallback_is_not_recorded() {
	local old=apt:linux-image-cloud-amd64 new=apt:linux-image-6.12-cloud-amd64
	local old_release new_release name

	old_release=$(kernel_fact "$old" kernel_release)
	new_release=$(kernel_fact "$new" kernel_release)
	start_guest amd64 "$old" "$new"
	cat >kernels.conf <<-EOF
		host "guest" { ssh = "guest" ssh_config = "ssh_config" boot = "kexec" initrd = "/tmp/initrd" }
		kernel "new" { apt = "${new#apt:}" target = "guest" append = "pti=on" }
		kernel "old" { apt = "${old#apt:}" target = "guest" }
		kernel "broken" { apt = "${new#apt:}" target = "guest" append = "rdinit=/none" }
	EOF
	expect 2 perfcost run "${SMALL[@]}" --case read/sw/1/group
	same "$(sed -n 's/^lab guest runs //p' console.log | tr -d '\r' | xargs)" \
		"$old_release $new_release $old_release $old_release"
	has console.log 'Kernel panic'
	has err 'broken: guest came back with another kernel, so nothing was stored'
	same "$(run_count new) $(run_count old) $(run_count broken)" '1 1 0'
	has results/local/new/*/env.csv '^cmdline,.* perfcost.append pti=on$'
	has results/local/old/*/env.csv '^cmdline,.*notests perfcost.append$'
	has results/local/new/*/env.csv "^kernel_release,${new_release/+/.}"
	for name in old new; do
		same "$(field results/local/$name/*/results.csv read/sw/1/group status)" ok
	done
	same "$(on_guest 'ls -A /tmp')" initrd
}

test_an_ssh_that_hangs_while_measuring_is_stopped() {
	start_box box
	close_gate
	PERFCOST_TIMEOUT=10 expect 2 perfcost run --target box "${SMALL[@]}"
	has err 'the microbench on box, or its ssh, sent no record for 10 s'
	same "$(run_count box)" 0
	within 30 box_is_tidy box
}

user_access() {
	[ "$(on_guest cat /proc/sys/kernel/perf_user_access)" = "$1" ]
}

test_an_arm64_guest_is_measured_tuned_and_restored() {
	local run=("$PERFCOST" run --target guest "${SMALL[@]}" --case rdpmc/hw/1/group) pid

	[ -x "$BUILD/microbench-arm64" ] || skip "the arm64 microbench is not built"
	start_guest arm64 apt:linux-image-cloud-arm64
	echo 'host "guest" { ssh = "guest" ssh_config = "ssh_config" }' >kernels.conf
	expect 0 "${run[@]}" --name plain
	same "$(env_value results/local/plain/*/env.csv arch)" arm64
	same "$(field results/local/plain/*/results.csv rdpmc/hw/1/group status)" skipped
	expect 0 "${run[@]}" --name tuned --tune
	same "$(field results/local/tuned/*/results.csv rdpmc/hw/1/group status)" ok
	has results/local/tuned/*/env.csv '^tuned,.*user_counters=on'
	user_access 0

	close_gate
	"${run[@]}" --tune &>log &
	pid=$!
	within 120 at_gate 1
	user_access 1
	kill -KILL "$pid"
	within 60 user_access 0
}

test_bisect_on_a_host_finds_the_slow_kernel_and_skips_one_that_falls_back() {
	local name

	export XDG_CACHE_HOME=$PWD/cache
	need strace jq
	start_booting_box box
	for name in a b c; do
		fake_kernel "$name"
	done
	cp kernels/fallback/{notes,version} kernels/b/
	touch kernels/c/slow
	expect 0 perfcost bisect --target box --case syscall --threshold 200 --quick --no-explain \
		--format json kernels/{a,b,c}/vmlinux
	has err 'skipping .*b/vmlinux: box came back with another kernel'
	same "$(jq -r '.culprits[].range[]' out | sed 's|.*kernels/||' | xargs)" 'b/vmlinux c/vmlinux'
	box_is_tidy box
}
