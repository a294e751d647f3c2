#include "harness/compare/outcome.h"

#include "common/env.h"
#include "harness/compare/reasons.h"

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

/* Two configs can have different hashes and the same options. */
static void find_differences(struct outcome *outcome)
{
	const struct comparison *comparison = &outcome->comparison;
	bool same_options = outcome->config.known && !outcome->config.count;
	size_t count;

	outcome->differences = conditions_differences(&comparison->old->env, &comparison->new->env,
						      CONDITION_EXPLAINS, &count);
	for (size_t i = 0; i < count; i++) {
		if (!same_options || strcmp(outcome->differences[i].key, ENV_CONFIG_HASH))
			outcome->differences[outcome->difference_count++] = outcome->differences[i];
	}
}

void outcome_gather(struct outcome *outcome)
{
	struct comparison *comparison = &outcome->comparison;
	struct error err;

	comparison_run(comparison);
	fit_both_sides(outcome);
	comparison_sort_worst_first(comparison);
	outcome->floor = floor_judge(comparison->old, comparison->new);
	/* The verdicts rest on results.csv alone, and stand without these. */
	if (config_diff_load(&outcome->config, comparison->old, comparison->new, &err) ||
	    reasons_find(outcome, &err) ||
	    coverage_find(&outcome->coverage, &comparison->old->runs, &comparison->new->runs, &err))
		outcome->damage = xstrdup(err.text);
	find_differences(outcome);
}

int outcome_report(const struct outcome *outcome, const struct compare_format *format,
		   struct strbuf *out, struct error *err)
{
	const size_t *verdicts = outcome->comparison.verdicts;

	/* A script still gets each incomparable case, where a person needs only the reason. */
	if (outcome->comparison.count > (format->prose ? verdicts[VERDICT_INCOMPARABLE] : 0))
		format->write(outcome, out);
	return verdicts[VERDICT_SLOWER] ? 1 : outcome_check(outcome, err);
}

void outcome_free(struct outcome *outcome)
{
	causes_free(&outcome->rises);
	causes_free(&outcome->falls);
	coverage_free(&outcome->coverage);
	config_diff_free(&outcome->config);
	free(outcome->damage);
	comparison_free(&outcome->comparison);
	free(outcome->scalings);
	free(outcome->differences);
	*outcome = (struct outcome){ 0 };
}
