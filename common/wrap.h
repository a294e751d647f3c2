/* Breaks prose into lines. */
#ifndef COMMON_WRAP_H
#define COMMON_WRAP_H

#include "common/strbuf.h"

struct wrap {
	const char *lead; /* before the first line */
	const char *indent; /* before each later one; NULL for as many spaces as @lead is long */
	size_t columns;
	bool strict; /* break a word that is too long, though never inside a character */
};

/* Appends whole lines. Unless strict, a command in double quotes stays on one, to be copied. */
void wrap_add(struct strbuf *out, const struct wrap *wrap, const char *text);

#endif
