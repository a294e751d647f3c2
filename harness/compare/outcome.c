#include "harness/compare/outcome.h"

#include <stdlib.h>
#include <string.h>

REGISTRY_DECLARE(compare_formats);

const struct compare_format *compare_format_find(const char *name)
{
	for (size_t i = 0; i < REGISTRY_COUNT(compare_formats); i++) {
		const struct compare_format *format = REGISTRY_AT(compare_formats, i);

		if (!strcmp(format->name, name))
			return format;
	}
	return NULL;
}

/* Both sides get the same cases, so their families pair up. The rows are still in case order. */
static void fit_both_sides(struct outcome *outcome)
{
	const struct comparison_row *rows = outcome->comparison.rows;
	size_t count = outcome->comparison.count;
	AUTO_FREE const struct series **cases = xcalloc(2 * count, sizeof(const struct series *));
	AUTO_FREE struct scaling *old = NULL;
	AUTO_FREE struct scaling *new = NULL;

	for (size_t i = 0; i < count; i++) {
		if (rows[i].kind == ROW_COMPARED) {
			cases[i] = rows[i].old;
			cases[count + i] = rows[i].new;
		}
	}
	old = scaling_list(cases, count, &outcome->scaling_count);
	new = scaling_list(cases + count, count, &outcome->scaling_count);
	outcome->scalings = xcalloc(outcome->scaling_count, sizeof(*outcome->scalings));
	for (size_t i = 0; i < outcome->scaling_count; i++) {
		struct scaling_change *scaling = &outcome->scalings[i];

		*scaling = (struct scaling_change){ .old = old[i], .new = new[i] };
		for (size_t row = new[i].first; row < new[i].end; row++)
			scaling->moved |= cases[row] && verdict_is_alarm(rows[row].change.verdict);
	}
}

void outcome_gather(struct outcome *outcome)
{
	struct comparison *comparison = &outcome->comparison;

	comparison_run(comparison);
	fit_both_sides(outcome);
	comparison_sort_worst_first(comparison);
	outcome->floor = floor_judge(comparison->old, comparison->new);
	outcome->differences =
		conditions_differences(&comparison->old->env, &comparison->new->env,
				       CONDITION_EXPLAINS, &outcome->difference_count);
}

int outcome_check(const struct outcome *outcome, struct error *err)
{
	const struct comparison *comparison = &outcome->comparison;
	const char *old = comparison->old->label;
	const char *new = comparison->new->label;
	const struct strvec *globs = comparison->globs;

	if (comparison->count > comparison->verdicts[VERDICT_INCOMPARABLE])
		return 0;
	if (comparison->count && comparison->rows[0].kind == ROW_MISMATCHED)
		return error_set(err,
				 "%s and %s are incomparable: %s; measure both in the same way",
				 old, new, comparison->rows[0].reason);
	if (globs && globs->count)
		return error_set(
			err,
			"no case measured on both %s and %s matches --case %s; \"perfcost list\" shows the names",
			old, new, globs->items[0]);
	return error_set(
		err,
		"%s and %s are incomparable: no case was measured on both; run them with the same cases",
		old, new);
}

void outcome_free(struct outcome *outcome)
{
	comparison_free(&outcome->comparison);
	free(outcome->scalings);
	free(outcome->differences);
	*outcome = (struct outcome){ 0 };
}
