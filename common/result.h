/* What one round of one case measured: a row of results.csv. */
#ifndef COMMON_RESULT_H
#define COMMON_RESULT_H

#include "common/base.h"

enum status {
	STATUS_OK,
	STATUS_UNSTABLE,
	STATUS_SKIPPED,
	STATUS_FAILED,
};

/* A figure that is not known is NAN, never 0. */
struct figures {
	double min;
	double p25;
	double median;
	double p75;
	double p99;
	double max;
};

struct result {
	char *name; /* the case */
	char *unit;
	unsigned int round; /* from 1 */
	enum status status;
	unsigned int samples;
	struct figures figures;
	char *note; /* may be NULL */
};

static inline bool status_has_figures(enum status status)
{
	return status == STATUS_OK || status == STATUS_UNSTABLE;
}

const char *status_name(enum status status);
bool status_parse(const char *name, enum status *status);

/* Sorts @values in place. With none, each figure is NAN. */
struct figures figures_from_samples(double *values, size_t count);
void values_sort(double *values, size_t count);
/* Interpolates between neighbours. @share is from 0 to 1, and @count at least 1. */
double values_quantile(const double *sorted, size_t count, double share);
/* Sorts @values in place. */
double values_median(double *values, size_t count);

void result_free(struct result *result);

#endif
