/* Two pools, case by case. */
#ifndef HARNESS_ANALYSIS_COMPARISON_H
#define HARNESS_ANALYSIS_COMPARISON_H

#include "harness/analysis/pool.h"
#include "harness/analysis/verdict.h"

enum row_kind {
	ROW_COMPARED,
	ROW_BROKEN, /* it was measured and now fails, which counts as slower */
	/* The verdict on the rest is "incomparable". */
	ROW_MISMATCHED, /* measured on both sides, under different conditions */
	ROW_ADDED, /* only the new side has a figure */
	ROW_VANISHED, /* only the old side has one */
};

struct comparison_row {
	const char *name;
	const char *unit;
	const struct series *old; /* either is NULL if that pool lacks the case */
	const struct series *new;
	enum row_kind kind;
	struct change change;
	char *reason; /* may be NULL */
};

/* Set the first four fields, which it borrows, and zero the rest. */
struct comparison {
	const struct pool *old;
	const struct pool *new;
	const struct strvec *globs; /* NULL or empty: every case */
	double threshold_pct; /* or THRESHOLD_DEFAULT */

	/* In case_compare() order. A case that neither side measured has no row. */
	struct comparison_row *rows;
	size_t count;
	size_t verdicts[VERDICT_INCOMPARABLE + 1]; /* how many rows have each */
};

void comparison_run(struct comparison *comparison);
/* Broken cases, then slower, faster, inconclusive, same and the rest, the largest first. */
void comparison_sort_worst_first(struct comparison *comparison);
void comparison_free(struct comparison *comparison);

/* How noisy the timed cases of two pools are as a whole; 0 if that is not known. */
double comparison_family_noise(const struct pool *old, const struct pool *new);
/* The criteria that a comparison starts from for one case: all but the family. */
struct criteria comparison_criteria(const struct series *old, const struct series *new,
				    double threshold_pct);

#endif
