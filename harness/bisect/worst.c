#include "harness/bisect/worst.h"

#include "harness/analysis/comparison.h"

static int survey_ends(struct probe *probe, const struct strvec *cases, struct pool *old,
		       struct pool *new, struct error *err)
{
	const struct testbed *good = probe_testbed(probe, GOOD_REVISION, err);

	if (!good)
		return -1;
	for (int runs = good->target->exact ? 1 : RUNS_FOR_INTERVAL; runs; runs--) {
		if (probe_survey(probe, GOOD_REVISION, cases, old, err) ||
		    probe_survey(probe, revisions_bad(probe->revisions), cases, new, err))
			return -1;
	}
	return 0;
}

static const struct comparison_row *largest(const struct comparison *comparison,
					    enum verdict verdict, double sign)
{
	const struct comparison_row *best = NULL;

	for (size_t i = 0; i < comparison->count; i++) {
		const struct comparison_row *row = &comparison->rows[i];

		if (row->kind == ROW_COMPARED && row->change.verdict == verdict &&
		    !(verdict == VERDICT_INCONCLUSIVE && row->new->exact) &&
		    sign * row->change.pct > (best ? sign * best->change.pct : 0))
			best = row;
	}
	return best;
}

static char *choose(const struct probe *probe, const struct comparison *comparison,
		    struct error *err)
{
	const struct comparison_row *best = largest(comparison, VERDICT_FASTER, -1);
	const struct comparison_row *worst = largest(comparison, VERDICT_SLOWER, 1);

	/* A few timed runs may only hint at it. The search then measures the ends until it knows.
	 */
	if (!worst)
		worst = largest(comparison, VERDICT_INCONCLUSIVE, 1);
	if (worst) {
		progress_note(probe->progress, "%s rose most, by %.1f%%, of %zu cases", worst->name,
			      worst->change.pct, comparison->count);
		return xstrdup(worst->name);
	}
	if (best)
		error_set(err,
			  "no case is slower at the bad end; to bisect the largest improvement "
			  "(%.1f%%), give --case %s",
			  best->change.pct, best->name);
	else
		error_set(err,
			  "the ends do not differ in any of %zu cases; "
			  "choose other ends, or lower --threshold",
			  comparison->count);
	return NULL;
}

char *worst_case(struct probe *probe, const struct strvec *cases, struct error *err)
{
	struct pool old = { 0 };
	struct pool new = { 0 };
	struct comparison comparison = { &old, &new, NULL, probe->criteria.threshold_pct };
	char *name = NULL;

	progress_note(probe->progress, "measuring %zu cases at both ends", cases->count);
	if (!survey_ends(probe, cases, &old, &new, err)) {
		comparison_run(&comparison);
		name = choose(probe, &comparison, err);
	}
	comparison_free(&comparison);
	pool_free(&old);
	pool_free(&new);
	return name;
}
