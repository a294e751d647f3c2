/* Adds runs to a store. A run appears whole or not at all, and is never overwritten. */
#ifndef HARNESS_STORE_WRITE_H
#define HARNESS_STORE_WRITE_H

#include "harness/store/run.h"
#include "harness/util/scratch.h"

/* The samples behind one result, for samples.csv. */
struct raw_samples {
	const char *name;
	const char *unit;
	unsigned int round;
	const double *values;
	size_t count;
};

/* A run that is not visible yet. Other files of the run go in folder.path. */
struct draft {
	struct scratch folder;
	char *results_dir;
};

/*
 * Call before measuring, so that a store that cannot be written costs no work. With a NULL
 * @results_dir the draft is a temporary folder, and cannot be committed.
 */
int draft_open(struct draft *draft, const char *results_dir, struct error *err);
/* Appends to the draft's samples.csv. */
int draft_add_samples(struct draft *draft, const struct raw_samples *samples, struct error *err);
/*
 * Writes results.csv and env.csv, and makes the run visible under run->kernel. Sets
 * run->path, ENV_FORMAT, ENV_PERFCOST, ENV_NAME and, unless it is there, ENV_TIME. Sorts the run.
 */
int draft_commit(struct draft *draft, struct run *run, struct error *err);
/* Drops the draft unless it was committed. Safe on a zeroed struct. */
void draft_close(struct draft *draft);

#endif
