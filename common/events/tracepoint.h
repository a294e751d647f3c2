/* A tracepoint in an event spec: SUBSYSTEM:NAME. */
#ifndef COMMON_EVENTS_TRACEPOINT_H
#define COMMON_EVENTS_TRACEPOINT_H

#include "common/events/parser.h"

/* Starts reading after the first colon. */
int tracepoint_parse(struct parser *parser, const struct word *subsystem,
		     struct perf_event_attr *attr);

#endif
