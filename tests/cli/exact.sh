# shellcheck shell=bash
# The exact target, with real kernels.
. "$ROOT/tests/lib/guest.sh"

test_two_boots_agree_and_the_run_is_reused() {
	guest_kernel amd64
	two_boots_agree 110 --quick
	holds "$(field store/first/*/results.csv empty median) <= 10"
	same "$(field store/first/*/results.csv empty unit)" insns
	same "$(env_value store/first/*/env.csv machine)" 'QEMU x86_64'
	has store/first/*/env.csv '^boot_recipe,.*-icount shift=0'
	lacks store/first/*/env.csv '^kernel_warnings'
	has store/first/*/console.log 'Linux version'
	lacks store/first/*/console.log '@pc'
	nothing_left

	# A few cases from the vmlinux in a path that QEMU would misread, with a WARN on the way.
	cp "$(kernel_fact "$image" unpacked)" 'my kernel,1=2'
	expect 0 perfcost run --kernel 'my kernel,1=2' --name few --results store \
		--case '*able/sw/16/flag' --case 'read/[sh]w/4/group' --case read/sw/4/solo \
		--append early_ioremap_debug
	figures store/few/*/results.csv "$WARM_CALLS" >few
	holds "$(wc -l <few) > 4"
	same "$(grep -vxFf <(figures store/first/*/results.csv) few || true)" ''
	has err 'warning: kernel .* reported: WARNING: .*early_ioremap'
	has store/few/*/env.csv '^kernel_warnings,.*early_ioremap'

	fake_qemu <<<'exit 1'
	sed -i "s|exec echo .*|exec $(type -ap qemu-system-x86_64 | tail -n 1) -version|" fake/*
	expect 0 perfcost run --results store --quick
	same "$(find store/first -name results.csv | wc -l)" 1
}

test_arm64_reads_its_pmu_from_user_space() {
	guest_kernel arm64
	expect 0 perfcost run --kernel "$image" --name arm --results store \
		--case 'r*/hw/[14]/group' --case 'enable/hw/4/pinned' --case enable/hw/16/group
	results=$(echo store/arm/*/results.csv)
	# The case fails unless its value lies between two of read().
	same "$(field "$results" rdpmc/hw/1/group status)" ok
	same "$(field "$results" rdpmc/hw/4/group status)" ok
	holds "$(field "$results" rdpmc/hw/1/group median) < \
		$(field "$results" read/hw/1/group median) / 10"
	same "$(field "$results" enable/hw/4/pinned status)" ok
	same "$(field "$results" enable/hw/16/group status)" skipped
	same "$(field "$results" enable/hw/16/group median)" ''
	has <(field "$results" enable/hw/16/group note) 'PMU has no room'
}

run_empty() {
	perfcost run --kernel "$image" --results store --case empty "$@"
}

test_an_argument_that_the_kernel_did_not_take_gets_a_warning() {
	local word taken='pti=on nokaslr nospectre_v1 rcupdate.rcu_expedited=1 sysctl.kernel.panic=-1'

	guest_kernel amd64
	expect 0 run_empty --pmu amd --name k \
		--append "$taken spectre_v2=ibrs mitigation=off nopty rcupdate.rcu_expedite=1"
	has err 'warning: .*spectre_v2=ibrs was rejected: .*not Intel CPU'
	for word in mitigation=off nopty rcupdate.rcu_expedite=1; do
		has err "warning: .*: $word was ignored"
		has store/k/*/env.csv "^kernel_warnings,.*$word"
	done
	same "$(grep -c warning err)" 4
}

test_a_kernel_older_than_5_10_is_said_to_be() {
	guest_kernel amd64
	sed -E 's/(Linux version )[5-9]\./\14./g' "$(kernel_fact "$image" unpacked)" >old
	fake_qemu <<<'echo "[    0.000000] Linux version 4"'
	expect 2 perfcost run --kernel old --results store --case empty
	has err 'Linux 4\.[^ ]* is older than 5\.10'
}

test_a_failure_of_one_of_two_guests_ends_both() {
	guest_kernel amd64
	fake_qemu <<-END
		mkdir '$PWD/first' 2>/dev/null && exec sleep 600
		echo 'Kernel panic - not syncing: in one guest'
	END
	expect 2 perfcost run --kernel "$image" --results store
	has err 'panicked while booting: in one guest'
	same "$(tail -n 1 "$(sed -n 's/^console log: //p' err)")" 'Kernel panic - not syncing: in one guest'
	nothing_left
}

test_a_panic_is_named_and_its_log_kept() {
	guest_kernel amd64
	expect 2 run_empty --append rdinit=/absent
	has err 'panicked while booting: VFS: Unable to mount root'
	has "$(sed -n 's/^console log: //p' err)" 'Kernel panic'
	same "$(find store -name results.csv)" ''
	nothing_left
}

test_a_kernel_that_waits_for_ever_is_a_hang() {
	guest_kernel amd64
	PERFCOST_HANG_SECONDS=4 expect 2 run_empty --append 'rdinit=/absent root=/dev/sdz rootwait'
	has err 'hung while booting: it made no progress in 4 s'
	has "$(sed -n 's/^console log: //p' err)" 'Waiting for root device'
	nothing_left
}

# signal_during_boot qemu|perfcost SIGNAL: leaves the exit status in $status
signal_during_boot() {
	local pid qemu

	env --default-signal=INT "$PERFCOST" run --kernel "$image" --results store --quick >out 2>err &
	pid=$!
	qemu=$(qemu_under "$pid")
	[ "$1" = perfcost ] || pid=$qemu
	kill -"$2" "$pid"
	status=0
	wait $! || status=$?
	same "$(find store -name results.csv)" ''
	no_process_left
}

test_signals_leave_nothing_behind() {
	guest_kernel amd64
	signal_during_boot qemu KILL
	same "$status" 2
	has err 'qemu-system-x86_64 was killed by SIGKILL before the run was over'
	signal_during_boot qemu TERM
	has err 'killed by SIGTERM|terminating on signal 15'
	signal_during_boot perfcost KILL
	PERFCOST_HANG_SECONDS=4 signal_during_boot qemu STOP
	same "$status" 2
	has err 'QEMU stood still'
	signal_during_boot perfcost INT
	has err interrupted
	no_scratch_left
}

test_missing_qemu_is_named_with_its_package() {
	guest_kernel amd64
	expect 2 env PATH=/absent "$PERFCOST" run --kernel "$image" --results store
	has err 'qemu-system-x86_64 is not installed; install the package qemu-system-x86'
}

test_each_way_to_end_early_has_its_own_message() {
	guest_kernel amd64
	fake_qemu <<<'exit 0'
	expect 2 run_empty
	has err 'printed nothing.*CONFIG_SERIAL_8250_CONSOLE'
	fake_qemu <<<'echo "[    0.000000] Linux version 0"'
	expect 2 run_empty
	has err 'reset the machine while booting'
	fake_qemu <<<'echo "qemu: no such board" >&2; exit 1'
	expect 2 run_empty
	has err 'no such board'
	fake_qemu <<<'echo "Kernel panic - not syncing: for ever"; exec sleep 600'
	PERFCOST_HANG_SECONDS=1 expect 2 run_empty
	has err 'panicked while booting: for ever'
	nothing_left
}

test_bad_settings_are_refused_before_the_boot() {
	guest_kernel amd64
	expect 2 run_empty --append "$(printf 'x%.0s' {1..2000})"
	has err 'command line is [0-9]+ bytes over'
	PERFCOST_HANG_SECONDS=soon expect 2 run_empty
	has err 'PERFCOST_HANG_SECONDS is "soon"'
	nothing_left
}

test_a_file_that_is_no_kernel_is_not_called_the_host() {
	echo text >notes
	expect 2 perfcost run --kernel notes --case empty
	has err '^perfcost: /.*/notes: not a Linux kernel'
}
