/* Where one case's cost moved to a new level, in a history of kernels. */
#ifndef HARNESS_ANALYSIS_STEPS_H
#define HARNESS_ANALYSIS_STEPS_H

#include "harness/analysis/pool.h"
#include "harness/analysis/verdict.h"

enum step_kind {
	STEP_JUDGED, /* the verdict on the two kernels is slower or faster */
	STEP_SUSTAINED, /* their own runs are too few, but the kernels on either side agree */
	STEP_BROKEN, /* it was measured and now fails */
};

struct step {
	/* Indices into the history. Between them lie only spikes and kernels without a figure. */
	size_t before;
	size_t after;
	enum step_kind kind;
	struct change change; /* of a broken case: slower, with only the old figure */
	bool last; /* no later figure shows that it stays */
};

/*
 * @history has the case in each kernel, oldest first, and NULL where a kernel lacks it. All
 * must be comparable. A lone spike is no step. @family is the number of verdicts that share the
 * chance of a false alarm. @family_noises, which may be NULL, has comparison_family_noise() of
 * each kernel and the one before. Gives the steps in order; the caller frees the array.
 */
struct step *steps_find(const struct series *const *history, const double *family_noises,
			size_t count, size_t family, size_t *step_count);

#endif
