/*
 * The store as the site shows it. A track is the kernels that were measured in one way on one
 * machine, so that their figures may share an axis. No graph holds two tracks.
 */
#ifndef PLOT_MODEL_TRACK_H
#define PLOT_MODEL_TRACK_H

#include "common/case.h"
#include "harness/analysis/steps.h"
#include "harness/store/explanation.h"
#include "plot/markup.h"

/* One case across a track's kernels. */
struct history {
	const char *name;
	struct case_id id; /* a name that does not parse has the bench "other" */
	struct word slug;
	const char *unit; /* of the newest figure; NULL if no kernel has one */
	const struct series **cells; /* for each kernel; NULL where it lacks the case */
	size_t measured; /* how many kernels have a figure */
	/* Kernels before this one counted other events or units, and do not compare with the rest.
	 */
	size_t first_comparable;
	struct step *steps;
	size_t step_count;
	const struct family *family; /* the sweep that it is part of, or NULL */
	const struct sweep_line *line;
};

/* A step, as it is listed under the kernel that brought it. */
struct case_step {
	const struct history *history;
	const struct step *step;
	size_t rank; /* how many larger steps of its benchmark go the same way */
	struct explanation explanation; /* has no rows unless one is stored */
};

struct track_kernel {
	const struct pool *pool;
	char *name; /* tells it from the others in the track */
	char *short_name; /* without the ending that all share */
	struct word slug;
	struct case_step *steps; /* slower before faster, then by rank and size */
	size_t step_count;
	size_t slower; /* among them */
};

struct track {
	char *title;
	struct word slug;
	const char *unit; /* of most of its cases */
	struct track_kernel *kernels; /* oldest first */
	size_t kernel_count;
	double *family_noises; /* for each kernel; see steps_find() */
	struct history *histories; /* in case_compare() order */
	size_t history_count;
	struct family *families; /* see family.h */
	size_t family_count;
};

/* The case in that kernel, if it has a figure that belongs on the history's axis. */
const struct series *history_figure(const struct history *history, size_t kernel);
/* The newest kernel with such a figure. There must be one. */
size_t history_newest(const struct history *history);
/* The step that @kernel brought, or NULL. */
const struct step *history_step_at(const struct history *history, size_t kernel);

/* Fills in the histories and their steps, once the kernels are there. */
void track_build_histories(struct track *track);
/* NULL when each kernel lacks the case or skipped it. */
const struct history *track_find(const struct track *track, const char *name);
void track_free(struct track *track);

#endif
