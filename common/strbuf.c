#include "common/strbuf.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

void strbuf_add(struct strbuf *buf, const void *data, size_t length)
{
	if (!buf->data || buf->length + length >= buf->capacity) {
		buf->capacity = MAX(buf->capacity * 2, buf->length + length + 64);
		buf->data = xreallocarray(buf->data, buf->capacity, 1);
	}
	if (length)
		memcpy(buf->data + buf->length, data, length);
	buf->length += length;
	buf->data[buf->length] = '\0';
}

void strbuf_addch(struct strbuf *buf, char c)
{
	strbuf_add(buf, &c, 1);
}

void strbuf_addstr(struct strbuf *buf, const char *text)
{
	strbuf_add(buf, text, strlen(text));
}

void strbuf_addf(struct strbuf *buf, const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	text = xvasprintf(fmt, args);
	va_end(args);
	strbuf_addstr(buf, text);
	free(text);
}

void strbuf_add_shell(struct strbuf *buf, const char *word)
{
	const char *c = word;

	while (*c && (isalnum((unsigned char)*c) || strchr("+,-./:=@_%", *c)))
		c++;
	if (*word && !*c) {
		strbuf_addstr(buf, word);
		return;
	}
	strbuf_addch(buf, '\'');
	for (c = word; *c; c++) {
		if (*c == '\'')
			strbuf_addstr(buf, "'\\''");
		else
			strbuf_addch(buf, *c);
	}
	strbuf_addch(buf, '\'');
}

void strbuf_truncate(struct strbuf *buf, size_t length)
{
	if (length < buf->length) {
		buf->length = length;
		buf->data[length] = '\0';
	}
}

void strbuf_rtrim(struct strbuf *buf)
{
	while (buf->length && isspace((unsigned char)buf->data[buf->length - 1]))
		strbuf_truncate(buf, buf->length - 1);
}

const char *strbuf_text(const struct strbuf *buf)
{
	return buf->data ? buf->data : "";
}

char *strbuf_detach(struct strbuf *buf)
{
	char *text = buf->data ? buf->data : xstrdup("");

	*buf = (struct strbuf){ 0 };
	return text;
}

void strbuf_free(struct strbuf *buf)
{
	free(buf->data);
	*buf = (struct strbuf){ 0 };
}

static void strvec_take(struct strvec *vec, char *text)
{
	vec->items = array_grow(vec->items, vec->count + 1, sizeof(char *));
	vec->items[vec->count++] = text;
}

void strvec_push(struct strvec *vec, const char *text)
{
	strvec_take(vec, xstrdup(text));
}

void strvec_pushf(struct strvec *vec, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	strvec_take(vec, xvasprintf(fmt, args));
	va_end(args);
}

void strvec_pushl(struct strvec *vec, ...)
{
	const char *text;
	va_list args;

	va_start(args, vec);
	while ((text = va_arg(args, const char *)))
		strvec_push(vec, text);
	va_end(args);
}

void strvec_split(struct strvec *vec, const char *text, const char *separators)
{
	while (*(text += strspn(text, separators))) {
		size_t length = strcspn(text, separators);

		strvec_take(vec, xstrndup(text, length));
		text += length;
	}
}

bool strvec_has(const struct strvec *vec, const char *text)
{
	for (size_t i = 0; i < vec->count; i++) {
		if (!strcmp(vec->items[i], text))
			return true;
	}
	return false;
}

static int compare_strings(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

void strvec_sort(struct strvec *vec)
{
	if (vec->count)
		qsort(vec->items, vec->count, sizeof(char *), compare_strings);
}

void strvec_free(struct strvec *vec)
{
	for (size_t i = 0; i < vec->count; i++)
		free(vec->items[i]);
	free(vec->items);
	*vec = (struct strvec){ 0 };
}
