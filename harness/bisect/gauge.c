#include "harness/bisect/gauge.h"

#include "common/benches.h"

#include <math.h>

static int prepare(void *context, size_t revision, size_t *twin, struct error *err)
{
	const struct gauge *gauge = context;

	return runner_prepare(gauge->runner, revision, twin, err);
}

static void learn_quantity(struct gauge *gauge, const struct run *run, const struct series *series)
{
	const struct rules rules = { .threshold_pct = gauge->threshold_pct };
	const char *unit = gauge->kind == GAUGE_OPERATION ? operation_name(gauge->operation) :
							    run->results[0].unit;

	gauge->scale = level_scale(&series, 1);
	gauge->quantity = (struct quantity){
		.unit = unit,
		.exact = series->exact,
		.share = unit_is_share(unit),
		.benefit = unit_higher_is_better(unit),
		.threshold_pct = judge_threshold_pct(series, series, &rules),
	};
}

static int measure(void *context, size_t revision, size_t number, double *value, struct error *err)
{
	struct gauge *gauge = context;
	const struct run *run = runner_run(gauge->runner, revision, number, err);
	CLEANUP(pool_free) struct pool pool = { 0 };
	const struct series *series;

	if (!run)
		return -1;
	pool_add(&pool, run);
	series = pool_find(&pool, gauge->runner->case_name);
	if (!gauge->quantity.unit)
		learn_quantity(gauge, run, series);
	if (gauge->kind == GAUGE_OPERATION) {
		*value = series->figures.operations[gauge->operation];
		return isnan(*value) ? error_as(err, ERROR_BAD_KERNEL, "its run counted no %s",
						gauge->quantity.unit) :
				       0;
	}
	*value = level_of(series, &gauge->scale);
	/* A run that met no quiet moment still says roughly where the level lies. */
	if (isnan(*value))
		*value = series->figures.median;
	return 0;
}

static struct judgement judge_runs(const struct runner *runner, const struct run_range *old,
				   const struct run_range *new, const struct rules *rules)
{
	CLEANUP(pool_free) struct pool before = { 0 };
	CLEANUP(pool_free) struct pool after = { 0 };

	runner_pool(runner, old->revision, old->first, &before);
	runner_pool(runner, new->revision, new->first, &after);
	return judge_case(pool_find(&before, runner->case_name),
			  pool_find(&after, runner->case_name), rules);
}

static struct change judge(void *context, const struct run_range *old, const struct run_range *new,
			   const struct rules *rules)
{
	const struct gauge *gauge = context;
	struct judgement judgement = judge_runs(gauge->runner, old, new, rules);

	if (gauge->kind == GAUGE_OPERATION)
		return judgement.operations[gauge->operation];
	return gauge->kind == GAUGE_FIGURE ? judgement.figure : judgement.change;
}

static void narrowed(void *context, size_t suspects)
{
	const struct gauge *gauge = context;

	runner_note_step(gauge->runner, suspects);
}

void gauge_open(struct gauge *gauge, size_t max_runs)
{
	static const struct measurement_ops ops = { prepare, measure, judge, narrowed };

	gauge->measurements = (struct measurements){
		.ops = &ops,
		.context = gauge,
		.quantity = &gauge->quantity,
		.max_runs = max_runs,
		.count = gauge->runner->revisions->count,
	};
	measurements_open(&gauge->measurements);
}

void gauge_close(struct gauge *gauge)
{
	measurements_free(&gauge->measurements);
}

struct judgement gauge_judge(const struct gauge *gauge, size_t old, size_t new)
{
	return judge_runs(gauge->runner, &(struct run_range){ .revision = old },
			  &(struct run_range){ .revision = new },
			  &(struct rules){ .threshold_pct = gauge->threshold_pct });
}

void gauge_describe(const struct gauge *gauge, size_t old, size_t new, const struct change *change,
		    struct strbuf *out)
{
	const struct quantity *quantity = &gauge->quantity;
	struct judgement judgement = gauge_judge(gauge, old, new);
	CLEANUP(strbuf_free) struct strbuf operations = { 0 };
	int decimals = fabs(change->pct) < 1 ? 2 : 1;
	int digits = quantity->exact ? 10 : 6;

	strbuf_addf(out, "%.*g -> %.*g %s (", digits, change->old, digits, change->new,
		    quantity->unit);
	if (quantity->exact && !quantity->share)
		strbuf_addf(out, "%+.10g%s", change->new - change->old,
			    isfinite(change->pct) ? ", " : "");
	if (isfinite(change->pct))
		strbuf_addf(out, "%+.*f%s", decimals, change->pct,
			    quantity->share ? " points" : "%");
	if (change->high_pct > change->low_pct)
		strbuf_addf(out, ", between %+.*f and %+.*f", decimals, change->low_pct, decimals,
			    change->high_pct);
	strbuf_addch(out, ')');
	if (gauge->kind == GAUGE_OPERATION)
		judgement.operations[gauge->operation] = (struct change){ .verdict = VERDICT_SAME };
	judgement_describe_operations(&judgement, &operations);
	if (operations.length)
		strbuf_addf(out, ", %s", operations.data);
}
