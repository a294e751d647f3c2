/* The terms between slashes, as in cpu/event=0xa8,inv/ and cycles/period=1000/. */
#ifndef COMMON_EVENTS_TERMS_H
#define COMMON_EVENTS_TERMS_H

#include "common/events/parser.h"

/*
 * Reads from after the opening slash to after the closing one. @pmu is NULL for an event that
 * has its type and config already.
 */
int terms_parse(struct parser *parser, const struct word *pmu, struct event *event);

/* Looks for @name among the events of every PMU. Returns 1 after filling @event, 0, or -1. */
int terms_find_event(struct parser *parser, const struct word *name, struct event *event);

#endif
