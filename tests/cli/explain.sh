# shellcheck shell=bash
# explain, on real kernels.
. "$ROOT/tests/lib/guest.sh"

# column_sum FILE N, of a CSV file
column_sum() {
	awk -F, -v n="$2" 'NR > 1 { sum += $n } END { print sum }' "$1"
}

test_the_rise_at_debians_53_is_in_event_disable() {
	guest_kernel amd64
	old=$(debian_image linux-image-6.1.0-52-cloud-amd64)
	new=$(debian_image linux-image-6.1.0-53-cloud-amd64)
	printf 'kernel "%s" { image = "%s" }\n' old "$old" new "$new" >kernels.conf
	expect 0 perfcost run --results store -j 2 --case '*able/sw/1/group'
	same "$(field store/new/*/results.csv enable/sw/1/group median)" \
		"$(field store/old/*/results.csv enable/sw/1/group median)"
	before=$(field store/old/*/results.csv disable/sw/1/group median)
	after=$(field store/new/*/results.csv disable/sw/1/group median)
	same $((after - before)) 23

	expect 0 perfcost explain --case disable/sw/1/group --format csv --results store old new
	same "$(head -n 2 out)" $'function,old,new,change\n__event_disable,0,27,27'
	same "$(column_sum out 2) $(column_sum out 3)" "$before $after"
	lacks out '\.(part|isra|constprop|cold)|not stepped|unknown'
	has store/@explanations/* '__event_disable'
	nothing_left
}

test_arm64_steps_into_the_pmu_driver() {
	guest_kernel arm64
	expect 0 perfcost explain --case disable/hw/1/group --format tree "$image"
	has out '^ *[0-9]+ +100\.0% +\[user space\]$'
	has out ' {20}armpmu_del$'
	lacks out 'not stepped|varies'
}

test_a_cold_call_is_stepped_through_its_page_fault() {
	guest_kernel arm64
	expect 0 perfcost explain --case rdpmc/hw/1/group/cold --format folded "$image"
	has out '^\[user space\];.*;handle_mm_fault [0-9]+$'
	lacks err 'varies|not stepped'
}

# Stepping it takes longer than a hang is allowed to, and its first sample misses the figure.
test_a_context_switch_is_stepped_through_both_tasks() {
	guest_kernel amd64
	PERFCOST_HANG_SECONDS=4 expect 0 perfcost explain --case switch/sw/1/group/inherit "$image"
	has out ' 2 +__schedule$'
	lacks out 'not stepped'
}

test_a_pmu_is_used_for_sampling_where_there_is_one() {
	guest_kernel arm64
	expect 0 perfcost explain --sample --case read/sw/4/group "$image"
	has out 'in cycles per pass'
	has out 'the PMU gave [0-9]{3} samples'
	has out ' perf_read$'
}

test_the_running_kernel_is_sampled() {
	need_perf_event
	[ "$(id -u)" -eq 0 ] || skip "sampling the kernel needs privilege"
	expect 0 perfcost explain --case read/sw/8/solo --format folded
	has out '^\[user space\];.*perf_read.* [0-9.]+$'
	has_pmu || has <(tr '\n' ' ' <err) 'interrupts off is invisible'
	expect 2 perfcost explain --case read/sw/1/group/cold
	has err 'no loop to sample'
}

test_a_case_that_cannot_run_gives_its_reason() {
	guest_kernel amd64
	expect 2 perfcost explain --case enable/hw/1/group "$image"
	has err 'cannot explain enable/hw/1/group on .*no hardware PMU'
	nothing_left
}

test_what_cannot_be_explained_is_refused_before_a_boot() {
	guest_kernel arm64
	arm=$image
	guest_kernel amd64
	expect 2 perfcost explain "$image"
	has err 'needs --case'
	expect 2 perfcost explain --case 'read/sw/*' "$image"
	has err 'selects [0-9]+ cases; name one'
	expect 2 perfcost explain --case syscall "$image" "$arm"
	has err 'two kernels of one architecture'
	expect 2 perfcost explain --case syscall host "$image"
	has err 'cannot be set side by side'
	expect 2 perfcost explain --case syscall --format lines "$image"
	has err 'need a vmlinux with debug info'
	expect 2 perfcost explain --case syscall --results store "$image"
	has err 'needs two kernels'
}

test_a_gdb_stub_that_talks_nonsense_is_an_error() {
	guest_kernel amd64
	fake_qemu <<-'END'
		socket=${*: -1}
		echo '$OK#00' >&"${socket##*=}"
		exec sleep 600
	END
	expect 2 perfcost explain --case syscall "$image"
	has err 'gdb stub sent a damaged packet'
	nothing_left
}

test_append_adds_to_configured_arguments() {
	guest_kernel amd64
	printf 'kernel "%s" { image = "%s" append = "%s" }\n' off "$image" pti=off on "$image" pti=on \
		>kernels.conf
	expect 0 perfcost explain --case syscall --append quiet off on
	has out ' \+[0-9]+ +total$'
}

test_a_stored_explanation_is_shown_only_for_its_kernel_arguments() {
	need gnuplot
	guest_kernel amd64
	printf 'kernel "%s" { image = "%s" append = "%s" }\n' a "$image" pti=off b "$image" pti=on \
		>kernels.conf
	expect 0 perfcost run --results store --case syscall
	expect 0 perfcost explain --case syscall --results store a b
	expect 0 perfcost explain --case syscall --results store "$image" "$image"
	expect 0 perfcost report --results store --out site
	has <(find site -name '*.html' -exec cat {} +) '>entry_SYSCALL_64<'
}

test_two_kernels_of_one_release_are_told_apart() {
	guest_kernel amd64
	ln -s "$image" before
	ln -s "$image" after
	expect 0 perfcost explain --case syscall before after
	has out '^old: before$'
	has out '^new: after$'
}
