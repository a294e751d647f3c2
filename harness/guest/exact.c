/* The target "exact": QEMU advances the guest's clock by one tick for each instruction. */
#include "harness/guest/exact.h"

#include "common/env.h"

/* With a fixed date and seed, nothing of the host reaches the guest. */
#define COUNTING "-accel tcg -icount shift=0,sleep=off -rtc base=2020-01-01,clock=vm -seed 1"

/*
 * These keep a call's path the same from one call to the next. The last three are for
 * microbench/allocator.c.
 */
#define STEADY \
	"randomize_kstack_offset=off norandmaps transparent_hugepage=never slub_min_order=5 slub_max_order=5 cgroup.memory=nokmem"

/*
 * Each repeat of a string instruction counts, so without ERMS and FSRM a copy costs one for each
 * word and not each byte. MPX only slows the emulator down.
 */
#define X86_CPU "-cpu max,-erms,-fsrm,-mpx"

/* We know the clocks' rates, so the kernel need not spin to measure them. */
#define X86_CLOCKS "tsc_early_khz=1000000 tsc=reliable lpj=4000000 no_timer_check noapictimer"
#define X86_QUICK ",i8042_init,hpet_late_init,init_acpi_pm_clocksource"

static const struct qemu_model models[] = {
	[ARCH_X86_64] = { "-M pc " X86_CPU " " COUNTING,
			  STEADY " " X86_CLOCKS " " QEMU_QUICK_BOOT X86_QUICK },
	[ARCH_ARM64] = { "-M virt -cpu cortex-a57,cntfrq=1000000000 " COUNTING,
			 STEADY " " QEMU_QUICK_BOOT },
};

struct guest exact_guest(const struct visit *visit)
{
	dict_set(&visit->plan->settings, PLAN_CPU, "0");
	dict_set(&visit->plan->settings, PLAN_CLOCK, "insns");
	dict_set(&visit->plan->settings, PLAN_SHIFT, "0");
	return (struct guest){ .visit = visit, .model = &models[visit->kernel->arch] };
}

static int exact_describe(const struct visit *visit, struct dict *env, struct error *err)
{
	enum arch arch = visit->kernel->arch;

	dict_setf(env, ENV_MACHINE, "QEMU %s", arch_name(arch));
	dict_set(env, ENV_HYPERVISOR, "QEMU TCG");
	return qemu_describe(&models[arch], arch, env, err);
}

static int exact_run(const struct visit *visit, struct error *err)
{
	struct guest guest = exact_guest(visit);
	int result = guest_start(&guest, err);

	if (!result)
		result = guest_wait(&guest, err);
	return guest_stop(&guest, result, err);
}

static const struct target exact = {
	.name = "exact",
	.exact = true,
	.boots = true,
	.describe = exact_describe,
	.run = exact_run,
};
TARGET(exact);
