# shellcheck shell=bash
# Busy-system cases, and the clocks that need a PMU, on real kernels under QEMU.
. "$ROOT/tests/lib/kernels.sh"
. "$ROOT/tests/lib/native.sh"

median() {
	field results/local/*/*/results.csv "$1" median
}

# rises CASE...: each costs more than the one before
rises() {
	while [ $# -gt 1 ]; do
		holds "$(median "$1") < $(median "$2")"
		shift
	done
}

test_what_surrounds_an_event_shows_in_its_cost() {
	local image

	image=$(debian_kernel arm64)
	expect 0 perfcost run --kernel "$image" --suite all \
		--case 'enable/?w/1/*' --case 'read/sw/1/group/inherit*' --case '*le/[bt]r*/1/group' \
		--case 'open/sw/1/group/[ci]*' --case 'switch/?w/[014]/*' --case 'fork/sw/[08]/*'
	lacks results/local/*/*/results.csv ',failed,'
	same "$(grep ',skipped,' results/local/*/*/results.csv | grep -vc remote)" 0
	rises enable/sw/1/group/bystanders{1,16,256}
	rises enable/sw/1/group{,/inherit1,/inherit16}
	rises read/sw/1/group/inherit{1,4,16}
	rises enable/hw/1/pinned{,/bystanders4}
	rises switch/sw/{0,1,4}/group
	rises switch/hw/4/group{/inherit,}
	rises fork/sw/{0,8}/group
	rises fork/sw/{0,8}/group/thread
}

test_another_cpus_event_and_the_cycles_clock_work_in_a_guest_with_a_pmu() {
	local image

	[ "$(nproc)" -ge 2 ] || skip_hardware "a guest with two CPUs needs two here"
	image=$(debian_kernel arm64)
	PERFCOST_KVM_ACCEL=tcg expect 0 perfcost run --kernel "$image" --target kvm --clock cycles \
		--rounds 1 --samples 21 --case '*/?w/1/group/remote' --case '*le/sw/2/prctl' \
		--case empty --case syscall
	has out '12 cases: 12 ok'
	same "$(field results/local/*/*/results.csv syscall unit)" cycles
	holds "$(median enable/sw/2/prctl) > 0"
	# Counted cycles need no estimate, and the emulator's are far from what the probe assumes.
	same "$(level results/local/*/*/results.csv syscall quiet_cycles)" \
		"$(level results/local/*/*/results.csv syscall quiet)"
	has results/local/*/*/env.csv '^cycles_ratio,[0-9]'
}

test_cpu_wide_cases_do_not_move_the_figures_of_others() {
	local image

	image=$(debian_image linux-image-6.12-cloud-amd64)
	expect 0 perfcost run --kernel "$image" --name alone --case 'enable/sw/[14]/group'
	expect 0 perfcost run --kernel "$image" --name mixed --case 'enable/sw/[14]/group' \
		--case '*/sw/1/group/c[pg]*'
	expect 0 perfcost compare --threshold 0 --format csv alone mixed
	same "$(grep -c ',same,' out)" 2
}
