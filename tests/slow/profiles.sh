# shellcheck shell=bash
# The profiles of whole suites.
. "$ROOT/tests/lib/profiles.sh"

test_every_core_case_adds_up_on_both_architectures_within_a_megabyte() {
	guest_kernel amd64
	guest_kernel arm64
	printf 'kernel "%s" { apt = "linux-image-cloud-%s" }\n' x86 amd64 arm arm64 >kernels.conf
	expect 0 perfcost run --results store -j 2
	profiles_add_up store/x86/* 850
	profiles_add_up store/arm/* 550
	for run in store/*/*; do
		has <(gzip -dc "$run/config.gz") '^CONFIG_PERF_EVENTS=y$'
		holds "$(cat "$run"/* | wc -c) < 1000000"
	done
}
