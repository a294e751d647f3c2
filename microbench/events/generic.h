/* The kernel's generic hardware, software and cache events, by perf's names. */
#ifndef MICROBENCH_EVENTS_GENERIC_H
#define MICROBENCH_EVENTS_GENERIC_H

#include "microbench/events/spec.h"

/*
 * Appends each generic event of @type (PERF_TYPE_HARDWARE, _SOFTWARE or _HW_CACHE) that perf
 * accepts, under its main name and in config order, whether or not this machine has it.
 */
void generic_list(uint32_t type, struct event_list *list);

#endif
