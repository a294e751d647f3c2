#include "common/record.h"

#include "common/text.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OPENER "@pc "
#define OPENER_LENGTH (sizeof(OPENER) - 1)
#define TRAILER_FORMAT " *%08x"
#define TRAILER_LENGTH 10
#define EMPTY_FIELD "%"
/* A result's fields, less the figures that follow the note. Those are sent if they are known. */
#define RESULT_FIELDS 12
#define FIRST_FIGURE_FIELD 6

static const char hex_digits[] = "0123456789abcdef";

/* FNV-1a: a guest under emulation pays for each instruction of this. */
static unsigned int checksum(const char *text, size_t length)
{
	uint32_t sum = 2166136261;

	for (size_t i = 0; i < length; i++)
		sum = (sum ^ (unsigned char)text[i]) * 16777619;
	return sum;
}

static bool is_plain(unsigned char c)
{
	return c > ' ' && c < 0x7f && c != '%' && c != '*' && c != '@';
}

static void encode(struct strbuf *out, const char *word)
{
	if (!*word)
		strbuf_addstr(out, EMPTY_FIELD);
	while (*word) {
		size_t plain = 0;

		while (is_plain((unsigned char)word[plain]))
			plain++;
		strbuf_add(out, word, plain);
		word += plain;
		if (*word) {
			unsigned char c = (unsigned char)*word++;
			char escape[] = { '%', hex_digits[c >> 4], hex_digits[c & 15] };

			strbuf_add(out, escape, sizeof(escape));
		}
	}
}

static int hex_value(char c)
{
	const char *digit = c ? strchr(hex_digits, c) : NULL;

	return digit ? (int)(digit - hex_digits) : -1;
}

static bool decode(char *word)
{
	char *out = word;

	if (!strcmp(word, EMPTY_FIELD))
		*word = '\0';
	for (; *word; word++) {
		int high;
		int low;

		if (*word != '%') {
			*out++ = *word;
			continue;
		}
		high = hex_value(word[1]);
		low = high < 0 ? -1 : hex_value(word[2]);
		if (low < 0 || !(high | low))
			return false;
		*out++ = (char)(high << 4 | low);
		word += 2;
	}
	*out = '\0';
	return true;
}

void record_format(struct strbuf *out, const char *const *words)
{
	size_t start = out->length + OPENER_LENGTH;

	strbuf_addstr(out, OPENER);
	for (size_t i = 0; words[i]; i++) {
		if (i)
			strbuf_addch(out, ' ');
		encode(out, words[i]);
	}
	strbuf_addf(out, TRAILER_FORMAT "\n", checksum(out->data + start, out->length - start));
}

enum record_state record_parse(const char *line, size_t length, struct strvec *record)
{
	const char *end = line + length;
	const char *body = memmem(line, length, OPENER, OPENER_LENGTH);
	char expected[TRAILER_LENGTH + 1];
	const char *trailer;
	char *words;

	if (!body)
		return RECORD_ABSENT;
	body += OPENER_LENGTH;
	trailer = memmem(body, (size_t)(end - body), " *", 2);
	if (!trailer || end - trailer < TRAILER_LENGTH)
		return RECORD_DAMAGED;
	snprintf(expected, sizeof(expected), TRAILER_FORMAT,
		 checksum(body, (size_t)(trailer - body)));
	if (memcmp(trailer, expected, TRAILER_LENGTH))
		return RECORD_DAMAGED;

	words = xstrndup(body, (size_t)(trailer - body));
	strvec_split(record, words, " ");
	free(words);
	for (size_t i = 0; i < record->count; i++) {
		if (!decode(record->items[i]))
			return RECORD_DAMAGED;
	}
	return record->count ? RECORD_VALID : RECORD_DAMAGED;
}

bool record_is(const struct strvec *record, const char *type, size_t field_count)
{
	return record->count == field_count + 1 && !strcmp(record->items[0], type);
}

void record_from_result(struct strvec *record, const struct result *result)
{
	bool measured = status_has_figures(result->status);

	strvec_pushl(record, "result", result->name, result->unit, NULL);
	strvec_pushf(record, "%u", result->round);
	strvec_push(record, status_name(result->status));
	strvec_pushf(record, "%u", result->samples);
	for (size_t i = 0; i < SPREAD_FIGURES; i++) {
		if (measured)
			strvec_pushf(record, "%.12g", figure_get(&result->figures, i));
		else
			strvec_push(record, "");
	}
	strvec_push(record, result->note ? result->note : "");
	for (size_t i = SPREAD_FIGURES; measured && i < FIGURE_COUNT; i++) {
		double value = figure_get(&result->figures, i);

		if (!isnan(value))
			strvec_pushf(record, "%s=%.12g", figure_name(i), value);
	}
}

static bool take_figure(const char *text, struct figures *figures, size_t number)
{
	double value;

	if (!text_to_double(text, &value) || value < 0)
		return false;
	figure_set(figures, number, value);
	return true;
}

static bool take_named_figure(const char *field, struct figures *figures)
{
	for (size_t i = SPREAD_FIGURES; i < FIGURE_COUNT; i++) {
		const char *rest = text_after(field, figure_name(i));

		if (rest && *rest == '=')
			return take_figure(rest + 1, figures, i);
	}
	return false;
}

bool record_to_result(const struct strvec *record, struct result *result)
{
	char *const *field = record->items;
	uint64_t round;
	uint64_t samples;

	*result = (struct result){ .figures = figures_from_samples(NULL, 0) };
	if (record->count <= RESULT_FIELDS || strcmp(field[0], "result") || !*field[1] ||
	    !*field[2] || !text_to_u64(field[3], &round) || round > UINT_MAX ||
	    !status_parse(field[4], &result->status) || !text_to_u64(field[5], &samples) ||
	    samples > UINT_MAX)
		return false;
	for (size_t i = 0; i < SPREAD_FIGURES && status_has_figures(result->status); i++) {
		if (!take_figure(field[FIRST_FIGURE_FIELD + i], &result->figures, i))
			return false;
	}
	for (size_t i = RESULT_FIELDS + 1; i < record->count; i++) {
		if (!take_named_figure(field[i], &result->figures))
			return false;
	}
	result->name = xstrdup(field[1]);
	result->unit = xstrdup(field[2]);
	result->round = (unsigned int)round;
	result->samples = (unsigned int)samples;
	result->note = *field[RESULT_FIELDS] ? xstrdup(field[RESULT_FIELDS]) : NULL;
	return true;
}
