/* Tracepoints and breakpoints. Each function starts reading after the first colon. */
#ifndef MICROBENCH_EVENTS_PROBES_H
#define MICROBENCH_EVENTS_PROBES_H

#include "microbench/events/parser.h"

/* SUBSYSTEM:NAME */
int tracepoint_parse(struct parser *parser, const struct word *subsystem,
		     struct perf_event_attr *attr);
/* mem:ADDRESS[/LENGTH][:rwx] */
int breakpoint_parse(struct parser *parser, struct perf_event_attr *attr);

#endif
