/* Small questions about strings. perfcost never calls setlocale(): numbers are always C's. */
#ifndef COMMON_TEXT_H
#define COMMON_TEXT_H

#include "common/base.h"

/* What follows @prefix in @text, or NULL if @text does not start with it. */
const char *text_after(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);
/* Like !strcmp(), where NULL equals only NULL. */
bool text_equal(const char *a, const char *b);

/* The length of the first line of @text with its end, which may be LF, CRLF, CR or none. */
size_t text_line_length(const char *text);

/* The whole of @text as decimal digits, and as a finite decimal number. */
bool text_to_u64(const char *text, uint64_t *value);
bool text_to_double(const char *text, double *value);

/* Finds the likeliest meaning of a mistyped word: offer it each candidate, then read @best. */
struct suggestion {
	const char *typed;
	char best[128]; /* empty while nothing is close */
	size_t distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *candidate);

/* A copy fit for one terminal line: control characters become escapes such as \n. */
RETURNS_NONNULL char *text_printable(const char *text);

/* The ending of a regular English plural. */
static inline const char *text_plural(size_t count)
{
	return count == 1 ? "" : "s";
}

#endif
