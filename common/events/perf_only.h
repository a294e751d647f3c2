/* What perf's event syntax has that means nothing to perfcost. Each gives the reason, or NULL. */
#ifndef COMMON_EVENTS_PERF_ONLY_H
#define COMMON_EVENTS_PERF_ONLY_H

#define PERF_ONLY "is valid in perf, but does not apply here: "

const char *perf_only_event(const char *name);
const char *perf_only_term(const char *key);
const char *perf_only_modifier(char letter);

#endif
