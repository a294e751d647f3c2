/* Event sets: the events that a case cycles through. */
#ifndef MICROBENCH_SETS_H
#define MICROBENCH_SETS_H

#include "microbench/machine.h"

/* Works out a built-in set or one of the plan's, once. Valid until another set is resolved. */
const struct event_set *set_resolve(struct machine *machine, const char *name);
/* The set in full, for env.csv. */
void set_describe(const struct machine *machine, const struct event_set *set, struct strbuf *out);

#endif
