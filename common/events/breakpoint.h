/* A breakpoint in an event spec: mem:ADDRESS[/LENGTH][:rwx]. */
#ifndef COMMON_EVENTS_BREAKPOINT_H
#define COMMON_EVENTS_BREAKPOINT_H

#include "common/events/parser.h"

/* Starts reading after the first colon. */
int breakpoint_parse(struct parser *parser, struct perf_event_attr *attr);

#endif
