#include "harness/analysis/level.h"

#include "common/env.h"
#include "common/text.h"

#include <math.h>
#include <string.h>

static double run_figure(const struct series *series, size_t run, enum level_kind kind)
{
	const struct figures *figures = &series->run_figures[run];

	if (kind == LEVEL_MEDIAN)
		return figures->median;
	if (kind == LEVEL_QUIET)
		return figures->quiet;
	return figures->quiet > 0 && figures->quiet_cycles > 0 ? figures->quiet_cycles : NAN;
}

static bool has_kind(const struct series *series, enum level_kind kind, bool stable)
{
	for (size_t i = 0; i < series->count; i++) {
		if (!isnan(run_figure(series, i, kind)) && !(stable && series->run_unstable[i]))
			return true;
	}
	return false;
}

static double common_rate(const struct series *const *series, size_t count)
{
	AUTO_FREE double *rates = NULL;
	size_t known = 0;

	for (size_t i = 0; i < count; i++) {
		for (size_t run = 0; run < series_runs(series[i]); run++) {
			double cycles = run_figure(series[i], run, LEVEL_QUIET_CYCLES);

			if (!isnan(cycles))
				*ARRAY_PUSH(rates, known) =
					series[i]->run_figures[run].quiet / cycles;
		}
	}
	return values_median(rates, known);
}

struct scale level_scale(const struct series *const *series, size_t count)
{
	struct scale scale = { LEVEL_QUIET_CYCLES };

	for (size_t i = 0; i < count; i++) {
		while (scale.kind != LEVEL_MEDIAN && series_measured(series[i]) &&
		       !has_kind(series[i], scale.kind, false))
			scale.kind--;
	}
	if (scale.kind == LEVEL_QUIET_CYCLES)
		scale.units_per_cycle = common_rate(series, count);
	return scale;
}

bool level_is_unstable(const struct series *series, const struct scale *scale)
{
	if (series->exact)
		return series->status == STATUS_UNSTABLE;
	return !has_kind(series, scale->kind, true);
}

size_t level_runs(const struct series *series, const struct scale *scale, double *values)
{
	double factor = scale->kind == LEVEL_QUIET_CYCLES ? scale->units_per_cycle : 1;
	bool take_unstable = level_is_unstable(series, scale);
	size_t count = 0;

	for (size_t i = 0; i < series_runs(series); i++) {
		double figure = run_figure(series, i, scale->kind);

		if (!isnan(figure) && (take_unstable || !series->run_unstable[i]))
			values[count++] = figure * factor;
	}
	return count;
}

double level_of(const struct series *series, const struct scale *scale)
{
	AUTO_FREE double *values = NULL;

	if (!series_measured(series))
		return NAN;
	values = xcalloc(series->count, sizeof(*values));
	return values_median(values, level_runs(series, scale, values));
}

double level_cycles(double level, const struct scale *scale)
{
	return scale->kind == LEVEL_QUIET_CYCLES ? level / scale->units_per_cycle : NAN;
}

double series_level(const struct series *series)
{
	struct scale scale = level_scale(&series, 1);

	return level_of(series, &scale);
}

double series_cycles(const struct series *series)
{
	struct scale scale = level_scale(&series, 1);

	return level_cycles(level_of(series, &scale), &scale);
}

static double env_number(const struct pool *pool, const char *key)
{
	double value;

	return text_to_double(dict_get_or(&pool->env, key, ""), &value) ? value : NAN;
}

double series_ns(const struct pool *pool, const struct series *series)
{
	double at_core_rate = 1e9 * series_cycles(series) / env_number(pool, ENV_CORE_HZ);

	if (!isnan(at_core_rate))
		return at_core_rate;
	if (!strcmp(series->unit, "ticks"))
		return 1e9 * series_level(series) / env_number(pool, ENV_TICK_HZ);
	return strcmp(series->unit, "ns") ? NAN : series_level(series);
}
