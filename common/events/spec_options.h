/* What the reading of an event spec depends on, besides its text. */
#ifndef COMMON_EVENTS_SPEC_OPTIONS_H
#define COMMON_EVENTS_SPEC_OPTIONS_H

#include "common/error.h"

#include <linux/perf_event.h>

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

#endif
