/* Opening events, and saying why the kernel would not. */
#ifndef COMMON_EVENTS_OPEN_H
#define COMMON_EVENTS_OPEN_H

#include "common/events/spec.h"

#include <sys/types.h>

/* The system call, with close-on-exec added to @flags. Returns a descriptor or -errno. */
int event_open(const struct perf_event_attr *attr, pid_t pid, int cpu, int group_fd,
	       unsigned long flags);

/*
 * Sets @err to one line with the cause and the exact remedy for a failed open, and returns -1.
 * @position is the event's place in its group, 0 for a leader. What the machine lacks or
 * forbids is ERROR_UNSUPPORTED.
 */
int event_explain(const struct event *event, int errnum, pid_t pid, size_t position,
		  struct error *err);

/* What decides whether this process may open an event. */
struct event_access {
	long paranoid; /* kernel.perf_event_paranoid, or PARANOID_UNKNOWN */
	long max_sample_rate_hz; /* 0 if not known */
	bool perfmon; /* CAP_PERFMON */
	bool sys_admin; /* CAP_SYS_ADMIN */
	bool seccomp; /* a filter is in force */
	bool core_pmu; /* the CPU has counters that the kernel drives */
};

#define PARANOID_UNKNOWN (-1000)

/* @procfs and @sysfs stand in for /proc and /sys unless they are NULL. */
struct event_access event_access_read(const char *procfs, const char *sysfs);
/* event_explain(), for a process that has @access. */
int event_explain_for(const struct event_access *access, const struct event *event, int errnum,
		      pid_t pid, size_t position, struct error *err);

/* The type of the PMU that serves @cpu on a machine with several kinds of core, else 0. */
uint32_t event_hybrid_pmu(const char *sysfs, int cpu);
/* core_pmu_aim() for this machine's PMU of that type, unless that is 0. */
void event_aim(struct perf_event_attr *attr, uint32_t pmu_type);

#endif
