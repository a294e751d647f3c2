#include "harness/compare/reasons.h"

#include "harness/explain/changes.h"

#include <math.h>
#include <string.h>

/* The worst few cases say enough about which config options are near. */
#define RELATED_CASES 4

struct profile_pair {
	struct profiles old;
	const struct profiles *new;
};

static bool has_moved(const struct comparison_row *row)
{
	return row->kind == ROW_COMPARED && row->new->exact &&judgement_is_change(&row->judged);
}

static void place_operations(struct comparison_row *row, const struct changes *changes)
{
	struct strbuf text = { 0 };

	for (enum operation operation = 0; operation < OPERATION_KINDS; operation++) {
		const struct change *change = &row->judged.operations[operation];
		const char *where = changes_where(changes, operation);

		if (!judgement_moved(&row->judged, operation))
			continue;
		strbuf_addstr(&text, text.length ? ", " : "");
		operation_describe(operation, change->new - change->old, &text);
		if (where)
			strbuf_addf(&text, " in %s", where);
	}
	free(row->reason);
	row->reason = text.data;
}

static void relate_options(struct config_diff *config, const struct changes *changes)
{
	for (size_t i = 0; i < changes->count; i++) {
		const struct function_change *change = &changes->items[i];

		if (function_changed(change))
			config_diff_relate(config, change->function,
					   log(2 + fabs(change->new.cost - change->old.cost)));
	}
}

static void examine_row(struct outcome *outcome, struct comparison_row *row,
			const struct profile_pair *pair, bool relate)
{
	const struct profile *old = profiles_find(&pair->old, row->name);
	const struct profile *new = profiles_find(pair->new, row->name);
	CLEANUP(changes_free) struct changes changes = { 0 };

	if (!old || !new || (!row->reason && !relate))
		return;
	changes = changes_join(old, new);
	place_operations(row, &changes);
	if (relate)
		relate_options(&outcome->config, &changes);
}

static void move_names(struct strvec *to, struct strvec *from)
{
	for (size_t i = 0; i < from->count; i++)
		strvec_push(to, from->items[i]);
	strvec_free(from);
}

static struct cause *find_cause(const struct causes *causes, const char *function)
{
	for (size_t i = 0; i < causes->count; i++) {
		if (!strcmp(causes->items[i].function, function))
			return &causes->items[i];
	}
	return NULL;
}

/* Cases that met different builds can still have one cause. */
static void add_causes(struct causes *causes, const struct profile_pair *pair,
		       const struct strvec *cases, enum cause_direction direction)
{
	CLEANUP(causes_free) struct causes found = { 0 };

	causes_find(&found, &pair->old, pair->new, cases, direction);
	move_names(&causes->unexplained, &found.unexplained);
	for (size_t i = 0; i < found.count; i++) {
		struct cause *known = find_cause(causes, found.items[i].function);

		if (known) {
			move_names(&known->cases, &found.items[i].cases);
			continue;
		}
		*ARRAY_PUSH(causes->items, causes->count) = found.items[i];
		found.items[i] = (struct cause){ 0 };
	}
}

/* Takes the rows from @first on that met the same build as it, and marks them @done. */
static int explain_rows(struct outcome *outcome, size_t first, const struct profiles *new,
			bool *done, struct error *err)
{
	struct comparison *comparison = &outcome->comparison;
	const struct pool *old_pool = comparison->rows[first].old_pool;
	CLEANUP(strvec_free) struct strvec rose = { 0 };
	CLEANUP(strvec_free) struct strvec fell = { 0 };
	struct profile_pair pair = { .new = new };
	int result = profiles_load(&pair.old, &old_pool->runs, err);

	for (size_t i = first; i < comparison->count && !result; i++) {
		struct comparison_row *row = &comparison->rows[i];
		struct strvec *names = row->change.verdict == VERDICT_FASTER ? &fell : &rose;

		if (!has_moved(row) || row->old_pool != old_pool)
			continue;
		done[i] = true;
		examine_row(outcome, row, &pair, names->count < RELATED_CASES);
		if (!row->judged.mixed)
			strvec_push(names, row->name);
	}
	add_causes(&outcome->rises, &pair, &rose, CAUSES_OF_RISE);
	add_causes(&outcome->falls, &pair, &fell, CAUSES_OF_FALL);
	profiles_free(&pair.old);
	return result;
}

int reasons_find(struct outcome *outcome, struct error *err)
{
	const struct comparison *comparison = &outcome->comparison;
	AUTO_FREE bool *done = xcalloc(comparison->count + 1, sizeof(*done));
	CLEANUP(profiles_free) struct profiles new = { 0 };

	for (size_t i = 0; i < comparison->count; i++) {
		if (done[i] || !has_moved(&comparison->rows[i]))
			continue;
		if (!new.count && profiles_load(&new, &comparison->new->runs, err))
			return -1;
		if (!new.count)
			break;
		if (explain_rows(outcome, i, &new, done, err))
			return -1;
	}
	config_diff_sort(&outcome->config);
	return 0;
}
