/* A short list of keys and values, in the order added. Starts zeroed; owns its strings. */
#ifndef COMMON_DICT_H
#define COMMON_DICT_H

#include "common/base.h"

struct dict_entry {
	char *key;
	char *value;
};

struct dict {
	struct dict_entry *entries;
	size_t count;
};

/* Replaces any earlier value. */
void dict_set(struct dict *dict, const char *key, const char *value);
void dict_setf(struct dict *dict, const char *key, const char *fmt, ...) PRINTF_LIKE(3, 4);
/* NULL when absent. */
const char *dict_get(const struct dict *dict, const char *key);
const char *dict_get_or(const struct dict *dict, const char *key, const char *fallback);
/* Sets in @dict each entry of @from. */
void dict_merge(struct dict *dict, const struct dict *from);
void dict_free(struct dict *dict);

#endif
