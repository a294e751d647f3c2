/* Event specs in perf's syntax. Needs libc alone: both programs link this folder. */
#ifndef COMMON_EVENTS_SPEC_H
#define COMMON_EVENTS_SPEC_H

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
 * not understood here: see harness/events/vendor.h. A failure leaves @list as it was.
 */
int spec_parse(const char *spec, const char *sysfs, struct event_list *list, struct error *err);

struct spec_options {
	const char *sysfs;
	/* The spec is for another machine: what only its sysfs can tell is left unchecked and 0. */
	bool syntax_only;
	/*
	 * Is offered each event that is not generic, numeric or a PMU's: the @length bytes at
	 * @text, inside the spec. Returns 1 after filling @attr, 0 to decline, or -1.
	 */
	int (*foreign)(void *context, const char *text, size_t length, struct perf_event_attr *attr,
		       struct error *err);
	void *context;
};

int spec_parse_with(const char *spec, const struct spec_options *options, struct event_list *list,
		    struct error *err);

/* Appends an event that has only its size and @name. */
struct event *event_list_push(struct event_list *list, const char *name);
void event_list_free(struct event_list *list);

#endif
