#include "harness/analysis/floor.h"

#include "common/case.h"
#include "common/text.h"
#include "harness/analysis/comparable.h"

#include <string.h>

/* The part of a case's change that the floor must account for. */
#define EXPLAINED_MIN 0.8

struct floor floor_judge(const struct pool *old_pool, const struct pool *new_pool)
{
	const struct series *old = pool_find(old_pool, FLOOR_CASE);
	const struct series *new = pool_find(new_pool, FLOOR_CASE);
	struct floor floor = { 0 };
	struct criteria criteria;

	if (!series_measured(old) || !series_measured(new) ||
	    !comparable_series(old_pool, old, new_pool, new, NULL))
		return floor;
	criteria = comparison_criteria(old, new, 0);
	floor.change = verdict_judge(old->values, old->count, new->values, new->count, &criteria);
	floor.moved = verdict_is_alarm(floor.change.verdict);
	floor.unit = new->unit;
	return floor;
}

/* How many descriptors a call must be made on. */
static uint64_t count_leaders(const struct case_id *id)
{
	const char *size_text = text_after(id->shape, "by");
	uint64_t size;

	if (size_text && text_to_u64(size_text, &size) && size)
		return id->n / size + (id->n % size != 0);
	return !strcmp(id->shape, "solo") || !strcmp(id->shape, "prctl") ? id->n : 1;
}

static uint64_t count_system_calls(const struct case_id *id)
{
	uint64_t toggles = strcmp(id->shape, "prctl") ? count_leaders(id) : 1;

	if (!strcmp(id->bench, "clock_gettime"))
		return !strcmp(id->variant, "syscall") || !strcmp(id->variant, "thread");
	if (!strcmp(id->bench, "open") || !strcmp(id->bench, "close") || !strcmp(id->bench, "mmap"))
		return id->n;
	if (!strcmp(id->bench, "enable") || !strcmp(id->bench, "disable"))
		return toggles;
	if (!strcmp(id->bench, "total"))
		return 2 * toggles + count_leaders(id);
	if (!strcmp(id->bench, "rdpmc") || !id->events[0])
		return 0;
	return count_leaders(id);
}

bool floor_explains(const struct floor *floor, const struct comparison_row *row)
{
	double floor_move = floor->change.new - floor->change.old;
	double move = row->change.new - row->change.old;
	struct case_id id;
	uint64_t calls;

	if (!floor->moved || row->kind != ROW_COMPARED || strcmp(floor->unit, row->unit) ||
	    !case_parse(row->name, &id) || move == 0)
		return false;
	calls = count_system_calls(&id);
	if (!calls || (!row->new->exact && !verdict_is_alarm(row->change.verdict)))
		return false;
	return (double)calls * floor_move / move >= EXPLAINED_MIN;
}
