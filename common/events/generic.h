/* The kernel's generic hardware, software and cache events, by perf's names. */
#ifndef COMMON_EVENTS_GENERIC_H
#define COMMON_EVENTS_GENERIC_H

#include "common/events/event.h"
#include "common/text.h"

/*
 * Appends each generic event of @type (PERF_TYPE_HARDWARE, _SOFTWARE or _HW_CACHE) that perf
 * accepts, under its main name and in config order, whether or not this machine has it.
 */
void generic_list(uint32_t type, struct event_list *list);

enum generic_match {
	GENERIC_UNKNOWN,
	GENERIC_FOUND,
	GENERIC_IMPOSSIBLE, /* an operation that the cache does not have, as in iTLB-stores */
};

/* Sets the type and config of @attr if @name, or an alias, is found. */
enum generic_match generic_find(const char *name, struct perf_event_attr *attr);
void generic_suggest(struct suggestion *guess);

#endif
