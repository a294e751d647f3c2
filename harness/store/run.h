/* A run in memory: one visit to a kernel. */
#ifndef HARNESS_STORE_RUN_H
#define HARNESS_STORE_RUN_H

#include "common/dict.h"
#include "common/result.h"

/* Starts zeroed; owns everything in it. */
struct run {
	char *kernel; /* the name as the user gave it */
	char *path; /* its folder or lone CSV file; NULL if it is not on disk */
	struct dict env; /* keys from common/env.h; empty for a run of unknown origin */
	struct result *results;
	size_t count;
};

/* Takes over what @result owns. */
void run_add(struct run *run, struct result *result);
/* By case_compare(), then by round. */
void run_sort(struct run *run);
void run_free(struct run *run);

#endif
