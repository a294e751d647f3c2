#include "common/events/parser.h"

#include "common/strbuf.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* How much of a long spec shows on either side of the caret. */
#define CONTEXT_COLUMNS 60

void parser_locate(const struct parser *parser, const char *at)
{
	size_t offset = (size_t)(at - parser->spec);
	const char *from = at - MIN(offset, CONTEXT_COLUMNS);
	const char *to = at + strnlen(at, CONTEXT_COLUMNS);
	struct error *err = parser->err;
	struct strbuf line = { 0 };
	int indent;

	if (from > parser->spec)
		strbuf_addstr(&line, "...");
	indent = (int)line.length + (int)(at - from);
	/* One column a byte, so that the caret lines up. */
	for (; from < to; from++)
		strbuf_addch(&line, isprint((unsigned char)*from) ? *from : '?');
	if (*to)
		strbuf_addstr(&line, "...");
	error_format(err, err->kind, 0, "event spec, column %zu: %s\n  %s\n  %*s^", offset + 1,
		     err->text, strbuf_text(&line), indent, "");
	strbuf_free(&line);
}

void parser_advise(const struct parser *parser, const struct suggestion *guess, const char *advice)
{
	struct error *err = parser->err;

	if (guess->best[0])
		error_format(err, err->kind, 0, "%s; did you mean \"%s\"?", err->text, guess->best);
	else
		error_format(err, err->kind, 0, "%s; %s", err->text, advice);
}

void parser_skip_space(struct parser *parser)
{
	while (isspace((unsigned char)*parser->at))
		parser->at++;
}

bool parser_take(struct parser *parser, char c)
{
	if (*parser->at != c)
		return false;
	parser->at++;
	return true;
}

/* A word may become part of a path, so it has no slash and does not start with a dot. */
size_t parser_word_length(const struct parser *parser)
{
	const char *text = parser->at;
	size_t length = 0;

	while (isalnum((unsigned char)text[length]) || text[length] == '_' ||
	       (length && (text[length] == '-' || text[length] == '.')))
		length++;
	return length;
}

int parser_word(struct parser *parser, const char *what, struct word *word)
{
	size_t length = parser_word_length(parser);

	if (!length)
		return parser_fail(parser, parser->at, "expected %s", what);
	if (length >= sizeof(word->text))
		return parser_fail(parser, parser->at, "a name may have at most %zu characters",
				   sizeof(word->text) - 1);
	word->at = parser->at;
	memcpy(word->text, parser->at, length);
	word->text[length] = '\0';
	parser->at += length;
	return 0;
}

int parser_number(struct parser *parser, const char *what, uint64_t *value)
{
	struct word word;

	if (parser_word(parser, what, &word))
		return -1;
	if (!word_to_number(word.text, value))
		return parser_fail(parser, word.at,
				   "\"%s\" is not a 64-bit number; write it as 168 or 0xa8",
				   word.text);
	return 0;
}

bool word_to_hex(const char *text, uint64_t *value)
{
	if (!*text || text[strspn(text, "0123456789abcdefABCDEF")])
		return false;
	errno = 0;
	*value = strtoull(text, NULL, 16);
	return !errno;
}

bool word_to_number(const char *text, uint64_t *value)
{
	const char *digits = text_after(text, "0x");

	return digits ? word_to_hex(digits, value) : text_to_u64(text, value);
}
