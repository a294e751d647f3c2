# shellcheck shell=bash

test_doctor_covers_every_topic() {
	local topic

	expect 0 perfcost doctor
	for topic in software hardware 'paranoid level' PMU rdpmc 'NMI watchdog' governor turbo SMT \
		clocksource hypervisor gnuplot 'QEMU arm64' 'cross microbench' KVM; do
		has out "^  (ok|note|no) +$topic +[^ ]"
	done
	has out "paranoid level +$(cat /proc/sys/kernel/perf_event_paranoid)"
	has out '^  ok +microbench'
}

test_doctor_names_a_missing_program_and_its_package() {
	PATH=/nowhere "$PERFCOST" doctor >out
	has out '^  no +gnuplot +gnuplot is missing'
	has out 'fix: .*gnuplot-nox'
}

# as_nobody ARG...: runs the copy of perfcost that copy_for_nobody made
as_nobody() {
	setpriv --reuid=65534 --regid=65534 --clear-groups \
		env XDG_CACHE_HOME="$PWD/tmp" ./perfcost "$@"
}

copy_for_nobody() {
	need setpriv
	[ "$(id -u)" -eq 0 ] || skip "only root can become another user"
	[ "$(cat /proc/sys/kernel/perf_event_paranoid)" -eq 2 ] || skip "the paranoid level is not 2"
	cp "$BUILD"/perfcost "$BUILD"/microbench-* .
	chmod 777 tmp
}

test_doctor_tells_an_ordinary_user_what_level_2_forbids() {
	copy_for_nobody
	expect 0 as_nobody doctor
	has out '^  ok +software'
	has out '^  no +in the kernel'
	has out 'sudo sysctl kernel.perf_event_paranoid=1'
	lacks out setcap
}

test_doctor_and_run_agree_on_a_files_capabilities() {
	local cpuwide=enable/sw/1/group/cpuwide remedy

	need setcap
	copy_for_nobody
	setcap cap_perfmon+ep perfcost
	expect 0 as_nobody doctor
	has out '^  no +CPU-wide'
	has out '^  note +paranoid level'
	remedy=$(tr -s ' \n' ' ' <out | sed -n 's/.*"sudo setcap cap_perfmon+ep \([^"]*\)".*/\1/p')
	expect 0 as_nobody list --case "$cpuwide"
	lacks out cpuwide

	setcap cap_perfmon+ep "$remedy"
	expect 0 as_nobody doctor
	has out '^  ok +CPU-wide'
	has out '^  ok +paranoid level +2, which CAP_PERFMON lifts'
	lacks out setcap
	expect 0 as_nobody list --case "$cpuwide"
	same "$(cat out)" "$cpuwide"
}

test_doctor_promises_no_event_without_the_microbench() {
	cp "$BUILD/perfcost" .
	expect 0 ./perfcost doctor
	has out '^  no +any +.*microbench'
	lacks out ' opens$'
}
