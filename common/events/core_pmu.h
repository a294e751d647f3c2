/* A machine with several kinds of core has a PMU for each. This sends an event to one of them. */
#ifndef COMMON_EVENTS_CORE_PMU_H
#define COMMON_EVENTS_CORE_PMU_H

#include "common/base.h"

#include <linux/perf_event.h>

struct core_pmu {
	const char *sysfs; /* borrowed; NULL for /sys */
	uint32_t type;
	char name[64]; /* empty if sysfs has no core's PMU of that type */
	/* Its driver takes no PMU type in a generic config, as on arm64 before Linux 6.6. */
	bool needs_own_codes;
};

/* Leaves needs_own_codes false: only the kernel can tell. */
struct core_pmu core_pmu_find(const char *sysfs, uint32_t type);

/* Changes only an event of the CPU's that is for this PMU or for none in particular. */
void core_pmu_aim(const struct core_pmu *pmu, struct perf_event_attr *attr);

#endif
