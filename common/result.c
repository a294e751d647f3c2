#include "common/result.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const status_names[] = {
	[STATUS_OK] = "ok",
	[STATUS_UNSTABLE] = "unstable",
	[STATUS_SKIPPED] = "skipped",
	[STATUS_FAILED] = "failed",
};

static const char *const figure_names[] = {
	"min",		 "p25",		"median",    "p75",	  "p99",
	"max",		 "atomics",	"fences",    "msr_reads", "msr_writes",
	"counter_reads", "serializing", "asleep_ns", "quiet",	  "quiet_cycles",
};
_Static_assert(ARRAY_SIZE(figure_names) == FIGURE_COUNT, "each figure has a name");

double figure_get(const struct figures *figures, size_t number)
{
	double value;

	memcpy(&value, (const char *)figures + number * sizeof(value), sizeof(value));
	return value;
}

void figure_set(struct figures *figures, size_t number, double value)
{
	memcpy((char *)figures + number * sizeof(value), &value, sizeof(value));
}

const char *figure_name(size_t number)
{
	return figure_names[number];
}

const char *status_name(enum status status)
{
	return status_names[status];
}

bool status_parse(const char *name, enum status *status)
{
	for (size_t i = 0; i < ARRAY_SIZE(status_names); i++) {
		if (!strcasecmp(name, status_names[i])) {
			*status = (enum status)i;
			return true;
		}
	}
	return false;
}

static int compare_values(const void *a, const void *b)
{
	double x = *(const double *)a;
	double y = *(const double *)b;

	return (x > y) - (x < y);
}

void values_sort(double *values, size_t count)
{
	if (count)
		qsort(values, count, sizeof(*values), compare_values);
}

double values_quantile(const double *sorted, size_t count, double share)
{
	double position = share * (double)(count - 1);
	size_t below = (size_t)position;

	if (below + 1 >= count)
		return sorted[count - 1];
	return sorted[below] + (position - (double)below) * (sorted[below + 1] - sorted[below]);
}

double values_median(double *values, size_t count)
{
	values_sort(values, count);
	return count ? values_quantile(values, count, 0.5) : NAN;
}

struct figures figures_from_samples(double *values, size_t count)
{
	struct figures figures;

	for (size_t i = 0; i < FIGURE_COUNT; i++)
		figure_set(&figures, i, NAN);
	if (!count)
		return figures;
	values_sort(values, count);
	figures.min = values[0];
	figures.p25 = values_quantile(values, count, 0.25);
	figures.median = values_quantile(values, count, 0.5);
	figures.p75 = values_quantile(values, count, 0.75);
	figures.p99 = values_quantile(values, count, 0.99);
	figures.max = values[count - 1];
	return figures;
}

void result_free(struct result *result)
{
	free(result->name);
	free(result->unit);
	free(result->note);
	*result = (struct result){ 0 };
}
