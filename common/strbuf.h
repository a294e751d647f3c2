/* A growing string and a growing list of strings. Both start zeroed and own their memory. */
#ifndef COMMON_STRBUF_H
#define COMMON_STRBUF_H

#include "common/base.h"

struct strbuf {
	char *data; /* NULL until the first add, then always NUL-terminated */
	size_t length;
	size_t capacity;
};

void strbuf_add(struct strbuf *buf, const void *data, size_t length);
void strbuf_addch(struct strbuf *buf, char c);
void strbuf_addstr(struct strbuf *buf, const char *text);
void strbuf_addf(struct strbuf *buf, const char *fmt, ...) PRINTF_LIKE(2, 3);
/* Adds @word so that a POSIX shell reads it back as one word, quoted only if it must be. */
void strbuf_add_shell(struct strbuf *buf, const char *word);
void strbuf_truncate(struct strbuf *buf, size_t length);
/* Drops white space from the end. */
void strbuf_rtrim(struct strbuf *buf);
RETURNS_NONNULL const char *strbuf_text(const struct strbuf *buf);
/* Hands the string to the caller and leaves @buf empty. */
RETURNS_NONNULL char *strbuf_detach(struct strbuf *buf);
void strbuf_free(struct strbuf *buf);

struct strvec {
	char **items; /* NULL until the first push, then NULL-terminated like an argv */
	size_t count;
};

void strvec_push(struct strvec *vec, const char *text);
void strvec_pushf(struct strvec *vec, const char *fmt, ...) PRINTF_LIKE(2, 3);
void strvec_pushl(struct strvec *vec, ...) __attribute__((sentinel));
/* Pushes each non-empty piece of @text between any of @separators. */
void strvec_split(struct strvec *vec, const char *text, const char *separators);
bool strvec_has(const struct strvec *vec, const char *text);
void strvec_sort(struct strvec *vec);
void strvec_free(struct strvec *vec);

static inline const char *const *strvec_argv(const struct strvec *vec)
{
	return (const char *const *)vec->items;
}

#endif
