#include "harness/util/encoding.h"

#include "common/io.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

static bool starts_with(const struct strbuf *text, const char *bytes)
{
	return text->length >= strlen(bytes) && !memcmp(text->data, bytes, strlen(bytes));
}

static const char *utf16_kind(const struct strbuf *text)
{
	const char *c = text->data;

	if (text->length < 4)
		return NULL;
	if (starts_with(text, "\xff\xfe") || (c[0] && !c[1] && c[2] && !c[3]))
		return "UTF-16LE";
	if (starts_with(text, "\xfe\xff") || (!c[0] && c[1] && !c[2] && c[3]))
		return "UTF-16BE";
	return NULL;
}

static size_t line_at(const char *text, size_t offset)
{
	size_t line = 1;

	for (size_t i = 0; i < offset; i++)
		line += text[i] == '\n';
	return line;
}

static int convert(struct strbuf *text, const char *kind, const char *path, struct error *err)
{
	iconv_t converter = iconv_open("UTF-8", kind);
	size_t capacity = text->length / 2 * 3 + 4;
	size_t left = text->length;
	size_t room = capacity;
	char *in = text->data;
	char *converted;
	char *out;
	bool whole;

	if (converter == (iconv_t)-1)
		return error_set(err, "%s:1: cannot convert from %s here; save it as UTF-8", path,
				 kind);
	out = converted = xcalloc(capacity, 1);
	whole = iconv(converter, &in, &left, &out, &room) != (size_t)-1;
	iconv_close(converter);
	strbuf_truncate(text, 0);
	strbuf_add(text, converted, capacity - room);
	free(converted);
	if (whole)
		return 0;
	return error_set(err, "%s:%zu: the UTF-16 text is truncated or broken; save it again", path,
			 line_at(text->data, text->length));
}

/* The first line end sets the style, so that a CR in a quoted field of our own files survives. */
static void unify_line_ends(struct strbuf *text)
{
	size_t first = strcspn(text->data, "\r\n");
	size_t kept = first;

	if (text->data[first] != '\r')
		return;
	for (size_t i = first; i < text->length; i++) {
		if (text->data[i] != '\r')
			text->data[kept++] = text->data[i];
		else if (text->data[i + 1] != '\n')
			text->data[kept++] = '\n';
	}
	strbuf_truncate(text, kept);
}

int encoding_normalize(struct strbuf *text, const char *path, struct error *err)
{
	const char *kind = utf16_kind(text);
	size_t clean;

	if (kind && convert(text, kind, path, err))
		return -1;
	if (starts_with(text, "\xef\xbb\xbf")) {
		memmove(text->data, text->data + 3, text->length - 3);
		strbuf_truncate(text, text->length - 3);
	}
	if (!text->length)
		return error_set(err, "%s:1: the file is empty; it may have been truncated", path);
	clean = strlen(text->data);
	if (clean < text->length)
		return error_set(
			err,
			"%s:%zu: a NUL byte, so this is damaged or not text; save it as UTF-8 text",
			path, line_at(text->data, clean));
	unify_line_ends(text);
	return 0;
}

int encoding_read_file(const char *path, struct strbuf *text, size_t limit, struct error *err)
{
	if (io_read_file(path, text, limit, err))
		return -1;
	return text->length ? encoding_normalize(text, path, err) : 0;
}
