# shellcheck shell=bash
# --tune, on the fake settings of tests/lib/sandbox.sh. tests/slow/hosts.sh tunes a real kernel.
. "$ROOT/tests/lib/hosts.sh"
export XDG_CACHE_HOME=$PWD/cache

SUMMARY='governor=performance turbo=off nmi_watchdog=off user_counters=on'
HERE=("$SANDBOX" local box "$PERFCOST")
LONG=(--rounds 100 --samples 100000 --case '*/sw/*')

# start_tuned COMMAND...: in the background, as $pid, and until the settings have changed
start_tuned() {
	# Job control keeps a background job from ignoring SIGINT.
	set -m
	"$@" --tune &>log &
	pid=$!
	set +m
	within 60 has_settings box "$TUNED"
}

test_settings_are_set_for_the_run_recorded_and_restored() {
	need_perf_event
	make_box box
	expect 0 "${HERE[@]}" run --tune "${SMALL[@]}"
	same "$(env_value results/local/host/*/env.csv tuned)" "$SUMMARY"
	same "$(env_value results/local/host/*/env.csv governor)" performance
	box_is_tidy box
	expect 0 "${HERE[@]}" run "${SMALL[@]}" --name plain
	lacks results/local/plain/*/env.csv '^tuned|performance'
}

# The kernel answers EBUSY for a policy whose CPUs are all offline.
test_the_cpufreq_policy_of_an_offline_cpu_is_passed_over() {
	need strace
	need_perf_event
	make_box box
	expect 0 "$SANDBOX" local box strace -f -o trace -e trace=read -e inject=read:error=EBUSY \
		-P /sys/devices/system/cpu/cpufreq/policy1/scaling_governor \
		"$BUILD/perfcost" run --tune "${SMALL[@]}"
	has trace EBUSY
	same "$(env_value results/local/host/*/env.csv tuned)" "$SUMMARY"
	box_is_tidy box
}

test_a_setting_that_is_refused_undoes_the_others() {
	need_perf_event
	make_box box
	expect 2 "$SANDBOX" local box sh -c 'mount -o remount,bind,ro /proc/sys/kernel && exec "$@"' \
		sh "$PERFCOST" run --tune "${SMALL[@]}"
	has err 'cannot write "0" to /proc/sys/kernel/nmi_watchdog: Read-only file system; run as root'
	same "$(run_count host)" 0
	box_is_tidy box
}

test_settings_are_restored_after_any_signal() {
	local signal pid

	need_perf_event
	make_box box
	for signal in INT TERM KILL; do
		start_tuned "${HERE[@]}" run "${LONG[@]}"
		kill -"$signal" -- -"$pid"
		wait "$pid" || [ $? -eq $((128 + $(kill -l "$signal"))) ]
		within 30 box_is_tidy box
	done
	no_process_left
}

test_the_next_run_restores_if_every_process_was_killed() {
	local pid

	need_perf_event
	make_box box
	start_tuned "${HERE[@]}" run "${LONG[@]}"
	kill -KILL "$(pgrep -P "$pid" -x perfcost-tuned)" "$pid"
	wait "$pid" || true
	has_settings box "$TUNED"
	expect 0 "${HERE[@]}" run "${SMALL[@]}"
	same "$(env_value results/local/host/*/env.csv governor)" powersave
	box_is_tidy box
}

test_a_host_is_tuned_and_restored_also_when_the_connection_drops() {
	local signal pid

	start_box box
	# In the sandbox at this end too, so that tuning the wrong machine would show and do no harm.
	make_box here
	expect 0 "$SANDBOX" local here "$PERFCOST" run --target box --tune "${SMALL[@]}"
	same "$(env_value results/local/box/*/env.csv tuned)" "$SUMMARY"
	same "$(env_value results/local/box/*/env.csv governor)" performance
	box_is_tidy box
	close_gate
	for signal in INT KILL; do
		start_tuned "$SANDBOX" local here "$PERFCOST" run --target box "${SMALL[@]}"
		has_settings here "$UNTUNED"
		kill -"$signal" "$pid"
		wait "$pid" || true
		within 30 box_is_tidy box
	done
}
