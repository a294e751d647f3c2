/* Loads a store and sorts it into tracks. */
#ifndef PLOT_MODEL_MODEL_H
#define PLOT_MODEL_MODEL_H

#include "harness/analysis/load.h"
#include "plot/model/track.h"

/* Starts zeroed; owns everything in it. */
struct model {
	const char *results_dir; /* borrowed */
	struct pools pools;
	struct track *tracks; /* the longest first */
	size_t track_count;
	struct strvec cases; /* of all tracks, in case_compare() order */
	struct strvec benches; /* sorted */
	struct strvec warnings; /* about what was damaged and is left out */
};

/* The caller frees @model, after a failure too. */
int model_load(struct model *model, const char *results_dir, struct error *err);
void model_free(struct model *model);

#endif
