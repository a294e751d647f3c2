/* The letters after an event or a group, as in cycles:upp. */
#ifndef COMMON_EVENTS_MODIFIERS_H
#define COMMON_EVENTS_MODIFIERS_H

#include "common/events/parser.h"
#include "common/strbuf.h"

#define MODIFIER_LETTERS "ukhIGHpDe"

/* Reads letters and applies them to @count events, of which the first leads. */
int modifiers_parse(struct parser *parser, struct event *events, size_t count);
/* Adds @letters, which must be valid, to those that @attr has. False if that is too precise. */
bool modifiers_apply(const char *letters, bool leader, struct perf_event_attr *attr);
/* Appends the letters that give the flags of @attr. */
void modifiers_format(const struct perf_event_attr *attr, struct strbuf *out);

#endif
