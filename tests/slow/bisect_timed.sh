# shellcheck shell=bash
# A bisect on a timed target: kvm's code under plain emulation, where page table isolation makes
# every system call several times dearer.
. "$ROOT/tests/lib/guest.sh"

test_timed_step_is_confirmed_with_fresh_runs_and_explained() {
	guest_kernel amd64
	need jq
	printf 'kernel "%s" { image = "%s" append = "pti=%s" }\n' \
		first "$image" off second "$image" off third "$image" on >kernels.conf
	PERFCOST_KVM_ACCEL=tcg expect 0 perfcost bisect --target kvm --case syscall --quick \
		--results store --format json first second third
	same "$(jq -r '.unit, (.culprits[] | .id, .before)' out | xargs)" 'ticks third second'
	holds "$(jq .boots out) >= 16 && $(jq '.culprits[0].low_pct' out) > 0"
	has <(jq -r '.culprits[0].functions[].function' out) 'entry_SYSCALL_64'
	nothing_left
}
