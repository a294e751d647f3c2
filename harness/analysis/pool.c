#include "harness/analysis/pool.h"

#include "common/case.h"
#include "common/env.h"
#include "common/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A normal distribution's interquartile range, in standard deviations. */
#define IQR_SIGMAS 1.349

static const char *const pooling_keys[] = {
	ENV_IDENTITY, ENV_RELEASE, ENV_CMDLINE, ENV_APPEND,    ENV_MACHINE, ENV_CPU,
	ENV_ARCH,     ENV_TARGET,  ENV_RECIPE,	ENV_USER_ONLY, ENV_CLOCK,   ENV_TUNED,
};

static const size_t figure_offsets[] = {
	offsetof(struct figures, min),	  offsetof(struct figures, p25),
	offsetof(struct figures, median), offsetof(struct figures, p75),
	offsetof(struct figures, p99),	  offsetof(struct figures, max),
};

bool unit_is_exact(const char *unit)
{
	return !strcmp(unit, UNIT_EXACT);
}

bool unit_is_share(const char *unit)
{
	return text_ends_with(unit, "pct");
}

bool unit_is_benefit(const char *unit)
{
	return !strcmp(unit, "running_pct");
}

bool pool_env_agrees(const struct dict *a, const struct dict *b)
{
	for (size_t i = 0; i < ARRAY_SIZE(pooling_keys); i++) {
		if (strcmp(dict_get_or(a, pooling_keys[i], ""),
			   dict_get_or(b, pooling_keys[i], "")))
			return false;
	}
	for (size_t i = 0; i < a->count; i++) {
		const struct dict_entry *entry = &a->entries[i];

		if (text_after(entry->key, ENV_EVENTS_PREFIX) &&
		    strcmp(entry->value, dict_get_or(b, entry->key, entry->value)))
			return false;
	}
	return true;
}

static int compare_names(const char *a, const char *b)
{
	return strcmp(a, b) ? case_compare(a, b) : 0;
}

static int compare_to_series(const void *name, const void *series)
{
	return compare_names(name, ((const struct series *)series)->name);
}

const struct series *pool_find(const struct pool *pool, const char *name)
{
	if (!pool->count)
		return NULL;
	return bsearch(name, pool->series, pool->count, sizeof(*pool->series), compare_to_series);
}

bool pool_accepts(const struct pool *pool, const struct run *run)
{
	size_t at = 0;

	if (pool->runs.count && !pool_env_agrees(&pool->env, &run->env))
		return false;
	for (size_t i = 0; i < run->count; i++) {
		const struct result *result = &run->results[i];
		const struct series *series;

		while (at < pool->count && compare_names(pool->series[at].name, result->name) < 0)
			at++;
		if (at == pool->count)
			break;
		series = &pool->series[at];
		if (series->count && status_has_figures(result->status) &&
		    !strcmp(series->name, result->name) && strcmp(series->unit, result->unit))
			return false;
	}
	return true;
}

/* Each figure's median over those of @all that know it. */
static struct figures median_figures(const struct figures *all, size_t count)
{
	double *values = xcalloc(count, sizeof(*values));
	struct figures medians;

	for (size_t f = 0; f < ARRAY_SIZE(figure_offsets); f++) {
		size_t known = 0;
		double median;

		for (size_t i = 0; i < count; i++) {
			memcpy(&values[known], (const char *)&all[i] + figure_offsets[f],
			       sizeof(double));
			if (!isnan(values[known]))
				known++;
		}
		median = values_median(values, known);
		memcpy((char *)&medians + figure_offsets[f], &median, sizeof(median));
	}
	free(values);
	return medians;
}

/* The variance of the median of the rounds, relative to its square. */
static double variance_from_rounds(const struct figures *rounds, size_t count)
{
	double *values = xcalloc(count, sizeof(*values));
	double median;
	double sigma;

	for (size_t i = 0; i < count; i++)
		values[i] = rounds[i].median;
	median = values_median(values, count);
	sigma = (values_quantile(values, count, 0.75) - values_quantile(values, count, 0.25)) /
		IQR_SIGMAS;
	free(values);
	return median > 0 ? M_PI_2 * pow(sigma / median, 2) / (double)count : 0;
}

static void add_observation(struct series *series, const struct figures *rounds, size_t count)
{
	size_t at = series->count++;

	series->values = xreallocarray(series->values, series->count, sizeof(*series->values));
	series->run_figures =
		xreallocarray(series->run_figures, series->count, sizeof(*series->run_figures));
	series->run_figures[at] = median_figures(rounds, count);
	series->values[at] = series->run_figures[at].median;
	series->round_variance += (variance_from_rounds(rounds, count) - series->round_variance) /
				  (double)series->count;
}

static void replace(char **text, char *by)
{
	free(*text);
	*text = by;
}

/* One failed round or run among good ones is a mishap, and must not read as a regression. */
static enum status choose_status(const struct series *series, bool unstable)
{
	if (series->failed_runs && series->failed_runs >= series->count)
		return STATUS_FAILED;
	if (!series->count)
		return STATUS_SKIPPED;
	return unstable || series->status == STATUS_UNSTABLE ? STATUS_UNSTABLE : STATUS_OK;
}

static void add_rounds(struct series *series, const struct result *rounds, size_t count)
{
	struct figures *measured = xcalloc(count, sizeof(*measured));
	const struct result *example[STATUS_FAILED + 1] = { 0 };
	size_t tally[STATUS_FAILED + 1] = { 0 };
	const struct result *reason;
	size_t measured_count = 0;

	for (size_t i = 0; i < count; i++) {
		example[rounds[i].status] = &rounds[i];
		tally[rounds[i].status]++;
		if (!status_has_figures(rounds[i].status))
			continue;
		if (!series->count && !measured_count)
			replace(&series->unit, xstrdup(rounds[i].unit));
		measured[measured_count++] = rounds[i].figures;
	}
	if (tally[STATUS_FAILED] && tally[STATUS_FAILED] >= measured_count)
		series->failed_runs++;
	else if (measured_count)
		add_observation(series, measured, measured_count);
	series->status = choose_status(series, tally[STATUS_UNSTABLE]);
	reason = example[series->status];
	if (reason)
		replace(&series->note, reason->note ? xstrdup(reason->note) : NULL);
	free(measured);
}

static size_t count_rounds(const struct run *run, size_t first)
{
	size_t end = first + 1;

	while (end < run->count && !strcmp(run->results[end].name, run->results[first].name))
		end++;
	return end - first;
}

static struct series new_series(const struct result *result)
{
	return (struct series){
		.name = xstrdup(result->name),
		.unit = xstrdup(result->unit),
		.figures = figures_from_samples(NULL, 0),
	};
}

static void describe_unit(struct series *series, const struct dict *env)
{
	bool emulated = text_equal(dict_get(env, ENV_TARGET), "exact");
	double step;

	series->exact = unit_is_exact(series->unit) || emulated;
	if (text_equal(dict_get(env, ENV_CLOCK), series->unit) &&
	    text_to_double(dict_get_or(env, ENV_CLOCK_STEP, ""), &step))
		series->resolution = fmax(series->resolution, step);
}

/* Both lists are sorted, so this is one merge. */
static void merge_results(struct pool *pool, const struct run *run)
{
	struct series *merged = xcalloc(pool->count + run->count, sizeof(*merged));
	size_t count = 0;
	size_t at = 0;

	for (size_t i = 0, rounds; i < run->count; i += rounds) {
		const struct result *first = &run->results[i];
		struct series *series;

		while (at < pool->count && compare_names(pool->series[at].name, first->name) < 0)
			merged[count++] = pool->series[at++];
		series = &merged[count++];
		if (at < pool->count && !strcmp(pool->series[at].name, first->name))
			*series = pool->series[at++];
		else
			*series = new_series(first);
		rounds = count_rounds(run, i);
		add_rounds(series, first, rounds);
		describe_unit(series, &run->env);
	}
	while (at < pool->count)
		merged[count++] = pool->series[at++];
	free(pool->series);
	pool->series = xreallocarray(merged, count, sizeof(*merged));
	pool->count = count;
}

/* Keeps the event sets that only earlier runs used, since their cases stay in the pool. */
static void take_env(struct pool *pool, const struct dict *newest)
{
	struct dict env = { 0 };

	dict_merge(&env, newest);
	for (size_t i = 0; i < pool->env.count; i++) {
		const struct dict_entry *entry = &pool->env.entries[i];

		if (text_after(entry->key, ENV_EVENTS_PREFIX) && !dict_get(&env, entry->key))
			dict_set(&env, entry->key, entry->value);
	}
	dict_free(&pool->env);
	pool->env = env;
}

void pool_gather(struct pool *pool, const struct run *run)
{
	if (!pool->name)
		pool->name = xstrdup(run->kernel ? run->kernel : "");
	if (!pool->label)
		pool->label = xstrdup(pool->name);
	pool->builds = MAX(pool->builds, 1);
	strvec_push(&pool->runs, run->path ? run->path : "");
	take_env(pool, &run->env);
	merge_results(pool, run);
}

void pool_settle(struct pool *pool)
{
	for (size_t i = 0; i < pool->count; i++) {
		struct series *series = &pool->series[i];

		if (series->count)
			series->figures = median_figures(series->run_figures, series->count);
	}
}

void pool_add(struct pool *pool, const struct run *run)
{
	pool_gather(pool, run);
	pool_settle(pool);
}

void pool_free(struct pool *pool)
{
	for (size_t i = 0; i < pool->count; i++) {
		struct series *series = &pool->series[i];

		free(series->name);
		free(series->unit);
		free(series->note);
		free(series->values);
		free(series->run_figures);
	}
	free(pool->series);
	strvec_free(&pool->runs);
	dict_free(&pool->env);
	free(pool->label);
	free(pool->name);
	*pool = (struct pool){ 0 };
}
