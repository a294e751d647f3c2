/* Case names: bench/events/n/shape[/variant], or bench[/variant] without events. */
#ifndef COMMON_CASE_H
#define COMMON_CASE_H

#include "common/strbuf.h"

#define CASE_NAME_MAX 255
#define CASE_PART_MAX 64

struct case_id {
	char bench[CASE_PART_MAX];
	char events[CASE_PART_MAX]; /* empty, like @shape, in a case without events */
	unsigned int n;
	char shape[CASE_PART_MAX];
	char variant[CASE_PART_MAX]; /* may be empty */
};

/* Checks the form alone, not that such a benchmark exists. */
bool case_parse(const char *name, struct case_id *id);
/* The caller frees the name. */
char *case_format(const struct case_id *id);

/* In a glob, '*' also matches '/'. */
bool case_matches(const char *name, const char *glob);
/* An empty list selects every case. */
bool case_selected(const char *name, const struct strvec *globs);

/* Orders names for people: a family stays together, with its counts rising. */
int case_compare(const char *a, const char *b);

#endif
