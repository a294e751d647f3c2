#include "common/wrap.h"

#include <string.h>

#define SPACES " \n"

static size_t word_length(const struct wrap *wrap, const char *text)
{
	const char *quote = *text == '"' && !wrap->strict ? strchr(text + 1, '"') : NULL;
	size_t quoted = quote ? (size_t)(quote - text) : 0;

	return quoted + strcspn(text + quoted, SPACES);
}

/* Adds the words that fit in @room, and at least a part of one. Returns what is left. */
static const char *fill_line(struct strbuf *out, const struct wrap *wrap, const char *text,
			     size_t room)
{
	for (size_t used = 0; *text;) {
		size_t length = word_length(wrap, text);

		if (used && used + 1 + length > room)
			break;
		if (used) {
			strbuf_addch(out, ' ');
			used++;
		}
		if (wrap->strict && length > room) {
			for (length = room; length > 1 && (text[length] & 0xc0) == 0x80;)
				length--;
			strbuf_add(out, text, length);
			return text + length;
		}
		strbuf_add(out, text, length);
		used += length;
		text += length + strspn(text + length, SPACES);
	}
	return text;
}

void wrap_add(struct strbuf *out, const struct wrap *wrap, const char *text)
{
	bool first = true;

	text += strspn(text, SPACES);
	do {
		size_t start = out->length;
		size_t margin;

		if (first || wrap->indent)
			strbuf_addstr(out, first ? wrap->lead : wrap->indent);
		else
			strbuf_addf(out, "%*s", (int)strlen(wrap->lead), "");
		margin = out->length - start;
		text = fill_line(out, wrap, text,
				 wrap->columns > margin ? wrap->columns - margin : 1);
		strbuf_addch(out, '\n');
		first = false;
	} while (*text);
}
