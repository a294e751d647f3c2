# shellcheck shell=bash
# A second full build, which "make test-slow" has no time for. Give this file to tests/run.sh.
. "$ROOT/tests/lib/guest.sh"
. "$ROOT/tests/lib/linux.sh"

test_arm64_kernel_builds_boots_and_has_its_pmu() {
	need qemu-system-aarch64 aarch64-linux-gnu-gcc
	repo=$(linux_repo)
	echo "kernel \"arm\" { git = \"$repo\" rev = \"base\" arch = \"arm64\" }" >kernels.conf
	expect 0 perfcost run --results store --case enable/hw/2/group --case rdpmc/hw/1/group
	same "$(figures store/arm/*/results.csv | wc -l)" 2
	vmlinux=$(kernel_fact arm vmlinux)
	same "$(kernel_fact "$vmlinux" kernel_identity)" "$(env_value store/arm/*/env.csv kernel_identity)"
	cmp "$(kernel_fact "$vmlinux" image)" "$(kernel_fact arm image)"
}
