#include "common/text.h"

#include "common/strbuf.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *text_after(const char *text, const char *prefix)
{
	size_t length = strlen(prefix);

	return strncmp(text, prefix, length) ? NULL : text + length;
}

bool text_ends_with(const char *text, const char *suffix)
{
	size_t length = strlen(text);
	size_t suffix_length = strlen(suffix);

	return length >= suffix_length && !strcmp(text + length - suffix_length, suffix);
}

bool text_equal(const char *a, const char *b)
{
	return a && b ? !strcmp(a, b) : a == b;
}

size_t text_line_length(const char *text)
{
	size_t length = strcspn(text, "\r\n");

	length += text[length] == '\r';
	return length + (text[length] == '\n');
}

bool text_to_u64(const char *text, uint64_t *value)
{
	if (!*text || text[strspn(text, "0123456789")])
		return false;
	errno = 0;
	*value = strtoull(text, NULL, 10);
	return !errno;
}

bool text_to_double(const char *text, double *value)
{
	char *end;

	if (!*text || text[strspn(text, "0123456789+-.eE")])
		return false;
	*value = strtod(text, &end);
	return !*end && isfinite(*value);
}

#define WORD_MAX 127

/* Levenshtein distance, ignoring case. Both words are at most WORD_MAX long. */
static size_t edit_distance(const char *a, const char *b)
{
	size_t length = strlen(b);
	size_t row[WORD_MAX + 1] = { 0 };

	for (size_t j = 0; j <= length; j++)
		row[j] = j;
	for (size_t i = 0; a[i]; i++) {
		size_t diagonal = row[0]++;

		for (size_t j = 0; j < length; j++) {
			bool differ = tolower((unsigned char)a[i]) != tolower((unsigned char)b[j]);
			size_t replaced = diagonal + differ;

			diagonal = row[j + 1];
			row[j + 1] = MIN(replaced, MIN(row[j], row[j + 1]) + 1);
		}
	}
	return row[length];
}

void suggestion_offer(struct suggestion *suggestion, const char *candidate)
{
	size_t length = strlen(suggestion->typed);
	size_t distance;

	if (length > WORD_MAX || strlen(candidate) > WORD_MAX)
		return;
	distance = edit_distance(suggestion->typed, candidate);
	if (distance > MAX(2, length / 3) || distance >= length)
		return;
	if (suggestion->best[0] && distance >= suggestion->distance)
		return;
	snprintf(suggestion->best, sizeof(suggestion->best), "%s", candidate);
	suggestion->distance = distance;
}

char *text_printable(const char *text)
{
	struct strbuf out = { 0 };

	for (; *text; text++) {
		unsigned char c = (unsigned char)*text;

		if (c == '\n')
			strbuf_addstr(&out, "\\n");
		else if (c < ' ' || c == 0x7f)
			strbuf_addf(&out, "\\x%02x", c);
		else
			strbuf_addch(&out, *text);
	}
	return strbuf_detach(&out);
}
