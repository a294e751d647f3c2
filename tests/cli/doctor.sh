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

test_doctor_tells_an_ordinary_user_what_level_2_forbids() {
	need setpriv
	[ "$(id -u)" -eq 0 ] || skip "only root can become another user"
	[ "$(cat /proc/sys/kernel/perf_event_paranoid)" -eq 2 ] || skip "the paranoid level is not 2"
	cp "$BUILD/perfcost" .
	expect 0 setpriv --reuid=65534 --regid=65534 --clear-groups ./perfcost doctor
	has out '^  ok +software'
	has out '^  no +in the kernel'
	has out 'sudo sysctl kernel.perf_event_paranoid=1'
}
