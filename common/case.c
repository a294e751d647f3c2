#include "common/case.h"

#include "common/text.h"

#include <fnmatch.h>
#include <limits.h>
#include <string.h>

#define PARTS_MAX 5

/* Returns the number of parts, or 0 if one is empty or too long, or there are too many. */
static size_t split(const char *name, char parts[PARTS_MAX][CASE_PART_MAX])
{
	for (size_t count = 0; count < PARTS_MAX; count++) {
		size_t length = strcspn(name, "/");

		if (!length || length >= CASE_PART_MAX)
			return 0;
		memcpy(parts[count], name, length);
		if (!name[length])
			return count + 1;
		name += length + 1;
	}
	return 0;
}

bool case_parse(const char *name, struct case_id *id)
{
	char parts[PARTS_MAX][CASE_PART_MAX] = { 0 };
	size_t count = split(name, parts);
	uint64_t n;

	*id = (struct case_id){ 0 };
	if (!count || count == 3 || strlen(name) > CASE_NAME_MAX)
		return false;
	if (count <= 2) {
		memcpy(id->bench, parts[0], CASE_PART_MAX);
		memcpy(id->variant, parts[1], CASE_PART_MAX);
		return true;
	}
	/* "01" would be a second name for one case. */
	if (!text_to_u64(parts[2], &n) || n > UINT_MAX || (parts[2][0] == '0' && parts[2][1]))
		return false;
	memcpy(id->bench, parts[0], CASE_PART_MAX);
	memcpy(id->events, parts[1], CASE_PART_MAX);
	id->n = (unsigned int)n;
	memcpy(id->shape, parts[3], CASE_PART_MAX);
	memcpy(id->variant, parts[4], CASE_PART_MAX);
	return true;
}

char *case_format(const struct case_id *id)
{
	struct strbuf name = { 0 };

	strbuf_addstr(&name, id->bench);
	if (id->events[0])
		strbuf_addf(&name, "/%s/%u/%s", id->events, id->n, id->shape);
	if (id->variant[0])
		strbuf_addf(&name, "/%s", id->variant);
	return strbuf_detach(&name);
}

bool case_matches(const char *name, const char *glob)
{
	return !fnmatch(glob, name, 0);
}

bool case_selected(const char *name, const struct strvec *globs)
{
	for (size_t i = 0; i < globs->count; i++) {
		if (case_matches(name, globs->items[i]))
			return true;
	}
	return !globs->count;
}

int case_compare(const char *a, const char *b)
{
	struct case_id x;
	struct case_id y;
	bool x_valid = case_parse(a, &x);
	bool y_valid = case_parse(b, &y);
	int order = y_valid - x_valid;

	if (!order)
		order = strcmp(x.bench, y.bench);
	if (!order)
		order = strcmp(x.events, y.events);
	if (!order)
		order = strverscmp(x.variant, y.variant);
	if (!order)
		order = strverscmp(x.shape, y.shape);
	return order ? order : strverscmp(a, b);
}
