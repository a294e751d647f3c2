#include "harness/analysis/comparison.h"

#include "common/case.h"
#include "harness/analysis/comparable.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* An unstable count whose quartiles say less is still taken to wander by this fraction. */
#define UNSTABLE_SLACK_MIN 0.02
/* An emulated share repeats, but turns on where a few timer ticks happen to land. */
#define EXACT_SHARE_SLACK_POINTS 5.0
/* A step of 24.5 is recorded as 24, and moves a median by 25. */
#define CLOCK_STEPS 1.1
/* Timed samples whose quartiles lie further apart than this fraction have several humps. */
#define ONE_HUMP_SPREAD 0.25
/* Fewer cases than this say little about each other's noise. */
#define FAMILY_MIN 4
/* Above the median, so that a second hump shows even if most cases happened to miss it. */
#define FAMILY_QUANTILE 0.75

/* The commonest value of an unstable count can jump to anywhere in the bulk of its samples. */
static double unstable_slack(const struct series *series)
{
	const struct figures *f = &series->figures;

	if (series->status != STATUS_UNSTABLE)
		return 0;
	return fmax(fmax(f->p75, f->median) - fmin(f->p25, f->median),
		    UNSTABLE_SLACK_MIN * f->median);
}

/* A median can jump by a step of the clock, or from one hump of the samples to the next. */
static double timed_slack(const struct series *series)
{
	const struct figures *f = &series->figures;

	return fmax(CLOCK_STEPS * series->resolution,
		    (f->p75 - f->p25 - ONE_HUMP_SPREAD * f->median) / 2);
}

struct criteria comparison_criteria(const struct series *old, const struct series *new,
				    double threshold_pct)
{
	struct criteria criteria = {
		.exact = old->exact && new->exact,
		.threshold_pct = threshold_pct,
		.share = unit_is_share(new->unit),
		.benefit = unit_is_benefit(new->unit),
	};

	if (criteria.exact && criteria.share) {
		criteria.slack = EXACT_SHARE_SLACK_POINTS;
	} else if (criteria.exact) {
		criteria.slack = fmax(unstable_slack(old), unstable_slack(new));
	} else {
		criteria.slack = fmax(timed_slack(old), timed_slack(new));
		criteria.noise = sqrt((old->round_variance + new->round_variance) / 2);
		if (criteria.share)
			criteria.noise *= fmax(old->figures.median, new->figures.median) / 100;
	}
	return criteria;
}

static char *describe_absence(const struct series *series)
{
	if (!series)
		return NULL;
	if (!series->note)
		return xstrdup(status_name(series->status));
	return xasprintf("%s: %s", status_name(series->status), series->note);
}

static void classify(const struct comparison *comparison, struct comparison_row *row)
{
	bool failed = row->new && row->new->status == STATUS_FAILED;
	struct strbuf why = { 0 };

	if (!series_measured(row->old)) {
		row->kind = ROW_ADDED;
		row->reason = describe_absence(row->old);
	} else if (!series_measured(row->new) && !failed) {
		row->kind = ROW_VANISHED;
		row->reason = describe_absence(row->new);
	} else if (!comparable_series(comparison->old, row->old, comparison->new, row->new, &why)) {
		row->kind = ROW_MISMATCHED;
		row->reason = strbuf_detach(&why);
	} else if (failed) {
		row->kind = ROW_BROKEN;
		row->reason = describe_absence(row->new);
		row->change.verdict = VERDICT_SLOWER;
	}
}

static double level(const struct series *series)
{
	return series_measured(series) ? series->figures.median : NAN;
}

static void add_row(struct comparison *comparison, const struct series *old,
		    const struct series *new)
{
	const struct series *measured = series_measured(new) ? new : old;
	struct comparison_row *row;

	if (!series_measured(measured) ||
	    (comparison->globs && !case_selected(measured->name, comparison->globs)))
		return;
	row = ARRAY_PUSH(comparison->rows, comparison->count);
	*row = (struct comparison_row){
		.name = measured->name,
		.unit = measured->unit,
		.old = old,
		.new = new,
		.change = { level(old), level(new), NAN, NAN, NAN, VERDICT_INCOMPARABLE },
	};
	classify(comparison, row);
}

static void pair_cases(struct comparison *comparison)
{
	const struct pool *old = comparison->old;
	const struct pool *new = comparison->new;
	size_t i = 0;
	size_t j = 0;

	while (i < old->count || j < new->count) {
		int order = (i == old->count) - (j == new->count);

		if (!order && strcmp(old->series[i].name, new->series[j].name))
			order = case_compare(old->series[i].name, new->series[j].name);
		add_row(comparison, order <= 0 ? &old->series[i] : NULL,
			order >= 0 ? &new->series[j] : NULL);
		i += order <= 0;
		j += order >= 0;
	}
}

/* Counts the timed cases, and finds how noisy they are as a whole. */
static struct criteria survey_family(const struct comparison *comparison)
{
	double *noises = xcalloc(comparison->count, sizeof(*noises));
	struct criteria family = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < comparison->count; i++) {
		const struct series *old = comparison->rows[i].old;
		const struct series *new = comparison->rows[i].new;
		struct criteria criteria;

		if (comparison->rows[i].kind != ROW_COMPARED)
			continue;
		criteria = comparison_criteria(old, new, comparison->threshold_pct);
		family.family += !criteria.exact;
		if (criteria.exact || criteria.share)
			continue;
		noises[count] =
			verdict_noise(old->values, old->count, new->values, new->count, &criteria);
		if (!isnan(noises[count]))
			count++;
	}
	values_sort(noises, count);
	if (count >= FAMILY_MIN)
		family.family_noise = values_quantile(noises, count, FAMILY_QUANTILE);
	free(noises);
	return family;
}

static void judge_row(struct comparison_row *row, const struct criteria *family,
		      double threshold_pct)
{
	struct criteria criteria = comparison_criteria(row->old, row->new, threshold_pct);

	criteria.drift = true;
	criteria.family = family->family;
	criteria.family_noise = criteria.share ? 0 : family->family_noise;
	row->change = verdict_judge(row->old->values, row->old->count, row->new->values,
				    row->new->count, &criteria);
}

void comparison_run(struct comparison *comparison)
{
	struct criteria family;

	pair_cases(comparison);
	family = survey_family(comparison);
	for (size_t i = 0; i < comparison->count; i++) {
		struct comparison_row *row = &comparison->rows[i];

		if (row->kind == ROW_COMPARED)
			judge_row(row, &family, comparison->threshold_pct);
		comparison->verdicts[row->change.verdict]++;
	}
}

double comparison_family_noise(const struct pool *old, const struct pool *new)
{
	struct comparison comparison = { old, new, NULL, THRESHOLD_DEFAULT };
	double noise;

	pair_cases(&comparison);
	noise = survey_family(&comparison).family_noise;
	comparison_free(&comparison);
	return noise;
}

static int rank(const struct comparison_row *row)
{
	static const int ranks[] = {
		[VERDICT_SLOWER] = 1, [VERDICT_FASTER] = 2,	  [VERDICT_INCONCLUSIVE] = 3,
		[VERDICT_SAME] = 4,   [VERDICT_INCOMPARABLE] = 5,
	};

	if (row->kind == ROW_BROKEN)
		return 0;
	return ranks[row->change.verdict] + (int)row->kind;
}

static int compare_rows(const void *a, const void *b)
{
	const struct comparison_row *x = a;
	const struct comparison_row *y = b;
	double x_size = fabs(x->change.pct);
	double y_size = fabs(y->change.pct);
	int order = rank(x) - rank(y);

	if (!order)
		order = (x_size < y_size) - (x_size > y_size);
	return order ? order : case_compare(x->name, y->name);
}

void comparison_sort_worst_first(struct comparison *comparison)
{
	if (comparison->count)
		qsort(comparison->rows, comparison->count, sizeof(*comparison->rows), compare_rows);
}

void comparison_free(struct comparison *comparison)
{
	for (size_t i = 0; i < comparison->count; i++)
		free(comparison->rows[i].reason);
	free(comparison->rows);
	*comparison = (struct comparison){ 0 };
}
