/* Event specs in perf's syntax. Needs libc alone: both programs link this folder. */
#ifndef MICROBENCH_EVENTS_SPEC_H
#define MICROBENCH_EVENTS_SPEC_H

#include "common/error.h"

#include <linux/perf_event.h>

#define SPEC_EVENTS_MAX 1024
#define SPEC_LENGTH_MAX 32768

struct event {
	struct perf_event_attr attr; /* size, and what the spec says; nothing else */
	bool member; /* of the group that the last non-member before it leads */
	char name[128]; /* its name= term, or the start of what was typed */
};

/* Starts zeroed. */
struct event_list {
	struct event *events;
	size_t count;
};

/*
 * Appends the events of @spec. @sysfs stands in for /sys unless it is NULL. A PMU or a
 * tracepoint that this machine lacks fails with ERROR_UNSUPPORTED. Vendor names are
 * not understood here: see harness/events/vendor.h.
 */
int spec_parse(const char *spec, const char *sysfs, struct event_list *list, struct error *err);
void event_list_free(struct event_list *list);

#endif
