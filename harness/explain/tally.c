#include "harness/explain/tally.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static int compare_names(const void *a, const void *b)
{
	const struct tally_row *first = a;
	const struct tally_row *second = b;

	return strcmp(first->name, second->name);
}

static struct tally_row *find(const struct tally *tally, const char *name)
{
	const struct tally_row key = { .name = (char *)name };
	struct tally_row *const *found = tfind(&key, &tally->index, compare_names);

	return found ? *found : NULL;
}

const struct tally_row *tally_find(const struct tally *tally, const char *name)
{
	return find(tally, name);
}

struct tally_row *tally_row(struct tally *tally, const char *name)
{
	struct tally_row *row = find(tally, name);

	if (row)
		return row;
	row = xcalloc(1, sizeof(*row));
	row->name = xstrdup(name);
	*ARRAY_PUSH(tally->rows, tally->count) = row;
	tsearch(row, &tally->index, compare_names);
	return row;
}

void tally_free(struct tally *tally)
{
	for (size_t i = 0; i < tally->count; i++) {
		tdelete(tally->rows[i], &tally->index, compare_names);
		free(tally->rows[i]->name);
		free(tally->rows[i]);
	}
	free(tally->rows);
	*tally = (struct tally){ 0 };
}

struct tally_pair *tally_join(const struct tally *before, const struct tally *after, size_t *count)
{
	struct tally_pair *pairs =
		xcalloc(before->count + (after ? after->count : 0) + 1, sizeof(*pairs));

	*count = 0;
	for (size_t i = 0; i < before->count; i++) {
		const struct tally_row *row = before->rows[i];
		const struct tally_row *other = after ? find(after, row->name) : NULL;

		pairs[*count] = (struct tally_pair){ .name = row->name, .before = *row };
		if (other)
			pairs[*count].after = *other;
		++*count;
	}
	for (size_t i = 0; after && i < after->count; i++) {
		const struct tally_row *row = after->rows[i];

		if (!find(before, row->name))
			pairs[(*count)++] = (struct tally_pair){ .name = row->name, .after = *row };
	}
	return pairs;
}
