/* Tracepoints and breakpoints. Each function starts reading after the first colon. */
#ifndef COMMON_EVENTS_PROBES_H
#define COMMON_EVENTS_PROBES_H

#include "common/events/parser.h"

/* SUBSYSTEM:NAME */
int tracepoint_parse(struct parser *parser, const struct word *subsystem,
		     struct perf_event_attr *attr);
/* mem:ADDRESS[/LENGTH][:rwx] */
int breakpoint_parse(struct parser *parser, struct perf_event_attr *attr);

#endif
