# shellcheck shell=bash
# The hardware cases on both x86 PMU models. TEST_ALL=1 adds the whole core suite.
. "$ROOT/tests/lib/guest.sh"

SAMPLED=sample/hw/1/solo/period200000-slowdown
SHARED_OUT=multiplex/hw/16/solo/share-pinned

# noted WORD: the number before WORD in the sampled case's note
noted() {
	field "$csv" $SAMPLED note | grep -Eo "[0-9]+ $1" | cut -d' ' -f1
}

# hardware_cases_run intel|amd
hardware_cases_run() {
	local csv cases=(--case '*/hw/4/group' --case '*/hw/4/pinned*' --case '*/cache/2/group'
		--case 'rdpmc/hw/1/*')

	[ -z "${TEST_ALL:-}" ] || cases=(--case '[cdemort]*' --case syscall)
	expect 0 perfcost run --kernel "$image" --pmu "$1" --name "$1" "${cases[@]}" \
		--case $SAMPLED --case $SHARED_OUT --case 'switch/hw/4/group' --case 'fork/hw/4/group'
	csv=$(echo results/local/"$1"/*/results.csv)
	lacks "$csv" ',failed,'
	# Four events fit either model.
	lacks "$csv" '/(hw|cache)/[1-4]/.*,skipped,'
	has <(field "$csv" rdpmc/hw/4/group note) 'agrees with read'
	has <(field "$csv" $SHARED_OUT note) 'counts are synthetic.*the pinned group ran 100% of the time'
	holds "0 < $(field "$csv" $SHARED_OUT min) && $(field "$csv" $SHARED_OUT max) < 100"
	holds "$(noted expected) > 200 && ($(noted samples) - $(noted expected)) ^ 2 <= 1"
}

on_both_models() {
	guest_kernel amd64
	image=$(debian_image "$1")
	hardware_cases_run intel
	hardware_cases_run amd
	# The symbol table of a recent kernel calls its variables text.
	xz -dc results/local/amd/*/functions.xz >functions
	has functions '^x86_pmu_enable '
	lacks functions '^(jiffies|init_task|_sdata|_edata) '
}

test_on_the_suites_own_kernel() {
	on_both_models linux-image-cloud-amd64
}

test_on_linux_6_12() {
	on_both_models linux-image-6.12-cloud-amd64
}

test_on_the_newest_kernel() {
	on_both_models linux-image-cloud-amd64/sid
}
