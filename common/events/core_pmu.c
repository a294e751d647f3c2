#include "common/events/core_pmu.h"

#include "common/events/pmu.h"
#include "common/text.h"

#include <stdio.h>
#include <stdlib.h>

#define HARDWARE(name) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##name
#define CACHE_READ(cache, result) \
	PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_RESULT_##result << 16

/* What the arm64 drivers count for a generic event, by its name in sysfs. The first found wins. */
static const struct {
	uint32_t type;
	uint64_t config;
	const char *name;
} own_names[] = {
	{ HARDWARE(CPU_CYCLES), "cpu_cycles" },
	{ HARDWARE(CPU_CYCLES), "cycles" },
	{ HARDWARE(INSTRUCTIONS), "inst_retired" },
	{ HARDWARE(INSTRUCTIONS), "instructions" },
	{ HARDWARE(CACHE_REFERENCES), "l1d_cache" },
	{ HARDWARE(CACHE_MISSES), "l1d_cache_refill" },
	{ HARDWARE(BRANCH_INSTRUCTIONS), "pc_write_retired" },
	{ HARDWARE(BRANCH_INSTRUCTIONS), "br_retired" },
	{ HARDWARE(BRANCH_MISSES), "br_mis_pred" },
	{ HARDWARE(BUS_CYCLES), "bus_cycles" },
	{ HARDWARE(STALLED_CYCLES_FRONTEND), "stall_frontend" },
	{ HARDWARE(STALLED_CYCLES_BACKEND), "stall_backend" },
	{ CACHE_READ(L1D, ACCESS), "l1d_cache" },
	{ CACHE_READ(L1D, MISS), "l1d_cache_refill" },
	{ CACHE_READ(L1I, ACCESS), "l1i_cache" },
	{ CACHE_READ(L1I, MISS), "l1i_cache_refill" },
	{ CACHE_READ(DTLB, ACCESS), "l1d_tlb" },
	{ CACHE_READ(DTLB, MISS), "l1d_tlb_refill" },
	{ CACHE_READ(ITLB, ACCESS), "l1i_tlb" },
	{ CACHE_READ(ITLB, MISS), "l1i_tlb_refill" },
	{ CACHE_READ(LL, ACCESS), "ll_cache_rd" },
	{ CACHE_READ(LL, MISS), "ll_cache_miss_rd" },
	{ CACHE_READ(BPU, ACCESS), "br_pred" },
	{ CACHE_READ(BPU, MISS), "br_mis_pred" },
};

struct core_pmu core_pmu_find(const char *sysfs, uint32_t type)
{
	CLEANUP(strvec_free) struct strvec cores = { 0 };
	struct core_pmu pmu = { .sysfs = sysfs, .type = type };

	pmu_list_cores(sysfs, &cores);
	for (size_t i = 0; i < cores.count; i++) {
		uint32_t found;

		if (pmu_type(sysfs, cores.items[i], &found) && found == type)
			snprintf(pmu.name, sizeof(pmu.name), "%s", cores.items[i]);
	}
	return pmu;
}

/* An event that has no such name stays as it is, and the kernel refuses it. */
static void use_own_code(const struct core_pmu *pmu, struct perf_event_attr *attr)
{
	for (size_t i = 0; i < ARRAY_SIZE(own_names); i++) {
		AUTO_FREE char *definition = NULL;

		if (own_names[i].type == attr->type &&
		    own_names[i].config == (attr->config & PERF_HW_EVENT_MASK))
			definition = pmu_read(pmu->sysfs, pmu->name, "events", own_names[i].name);
		if (definition && text_after(definition, "event=")) {
			attr->type = pmu->type;
			attr->config = strtoull(text_after(definition, "event="), NULL, 0);
			return;
		}
	}
}

void core_pmu_aim(const struct core_pmu *pmu, struct perf_event_attr *attr)
{
	bool generic = attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE;
	uint64_t aimed_at = generic ? attr->config >> PERF_PMU_TYPE_SHIFT : attr->type;

	/* On x86 the raw type is the big cores' own. On arm64 any kind of core would claim it. */
	if (attr->type == PERF_TYPE_RAW && pmu->name[0] && !text_after(pmu->name, "cpu_"))
		aimed_at = attr->type = pmu->type;
	if (aimed_at && aimed_at != pmu->type)
		return;
	if (generic)
		attr->config |= (uint64_t)pmu->type << PERF_PMU_TYPE_SHIFT;
	if (generic && pmu->needs_own_codes)
		use_own_code(pmu, attr);
	/* Apple's PMU never counts in a guest, and its driver wants to be told so. */
	if (text_after(pmu->name, "apple_") && !attr->exclude_host)
		attr->exclude_guest = 1;
}
