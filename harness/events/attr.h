/* A perf_event_attr as text. */
#ifndef HARNESS_EVENTS_ATTR_H
#define HARNESS_EVENTS_ATTR_H

#include "common/strbuf.h"
#include "microbench/events/spec.h"

/* Appends key=value words for type, config and each other field that a spec has set. */
void attr_format(const struct event *event, struct strbuf *out);

#endif
