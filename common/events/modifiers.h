/* The letters after an event or a group, as in cycles:upp. */
#ifndef COMMON_EVENTS_MODIFIERS_H
#define COMMON_EVENTS_MODIFIERS_H

#include "common/events/parser.h"
#include "common/strbuf.h"

/* Those that set flags by themselves, and all that perf has. */
#define MODIFIER_FLAGS "ukhIGHpDe"
#define MODIFIER_LETTERS MODIFIER_FLAGS "PSWbR"

/* Reads letters and applies them to @count events, of which the first leads. */
int modifiers_parse(struct parser *parser, struct event *events, size_t count);
/* Adds @letters, which must be MODIFIER_FLAGS, to @attr. False if that is too precise. */
bool modifiers_apply(const char *letters, bool leader, struct perf_event_attr *attr);
/* Appends the letters that give the flags of @attr. */
void modifiers_format(const struct perf_event_attr *attr, struct strbuf *out);

#endif
