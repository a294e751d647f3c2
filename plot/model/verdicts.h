/*
 * The verdicts of `compare` on the pairs of a track's kernels, worked out beforehand so that the
 * page that shows them needs no judge of its own.
 *
 * An exact verdict depends on the case's two figures alone, and most kernels repeat an earlier
 * figure, so each pair of distinct figures is judged once. A timed verdict also weighs the other
 * cases, so each pair of kernels is. Either way the work is bounded, and the kernels that matter
 * most come first: the ends, those around a step, and then the newest.
 */
#ifndef PLOT_MODEL_VERDICTS_H
#define PLOT_MODEL_VERDICTS_H

#include "plot/model/track.h"

/* One case. Kernels in which it is judged alike form a class. */
struct verdict_table {
	size_t *classes; /* for each kernel that is judged */
	size_t *examples; /* a kernel of each class */
	size_t count;
};

/* Starts zeroed; owns everything in it. */
struct verdicts {
	bool *judged; /* for each kernel */
	struct verdict_table *tables; /* for each history */
	size_t count;
};

/* Takes the row of a history for two of its classes. It is NULL if neither has a figure. */
typedef void verdict_sink(void *context, size_t history, size_t old, size_t new,
			  const struct comparison_row *row);

void verdicts_plan(struct verdicts *verdicts, const struct track *track);
/* Each history gets all its pairs, ordered by the old class and then by the new. */
int verdicts_judge(const struct verdicts *verdicts, const struct track *track, verdict_sink *sink,
		   void *context, struct error *err);
void verdicts_free(struct verdicts *verdicts);

#endif
