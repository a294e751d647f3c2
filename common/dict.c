#include "common/dict.h"

#include <stdlib.h>
#include <string.h>

static struct dict_entry *find(const struct dict *dict, const char *key)
{
	for (size_t i = 0; i < dict->count; i++) {
		if (!strcmp(dict->entries[i].key, key))
			return &dict->entries[i];
	}
	return NULL;
}

static void take(struct dict *dict, const char *key, char *value)
{
	struct dict_entry *entry = find(dict, key);

	if (!entry) {
		entry = ARRAY_PUSH(dict->entries, dict->count);
		entry->key = xstrdup(key);
	}
	free(entry->value);
	entry->value = value;
}

void dict_set(struct dict *dict, const char *key, const char *value)
{
	take(dict, key, xstrdup(value));
}

void dict_setf(struct dict *dict, const char *key, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	take(dict, key, xvasprintf(fmt, args));
	va_end(args);
}

const char *dict_get_or(const struct dict *dict, const char *key, const char *fallback)
{
	const struct dict_entry *entry = find(dict, key);

	return entry ? entry->value : fallback;
}

const char *dict_get(const struct dict *dict, const char *key)
{
	return dict_get_or(dict, key, NULL);
}

void dict_merge(struct dict *dict, const struct dict *from)
{
	for (size_t i = 0; i < from->count; i++)
		dict_set(dict, from->entries[i].key, from->entries[i].value);
}

void dict_free(struct dict *dict)
{
	for (size_t i = 0; i < dict->count; i++) {
		free(dict->entries[i].key);
		free(dict->entries[i].value);
	}
	free(dict->entries);
	*dict = (struct dict){ 0 };
}
