/* Measures several kernels, several times each. One kernel failing does not stop the others. */
#ifndef HARNESS_SWEEP_SWEEP_H
#define HARNESS_SWEEP_SWEEP_H

#include "harness/sweep/testbed.h"

#include <limits.h>

#define SWEEP_RUNS_MAX 1000
#define SWEEP_NAME_MAX 255

/* How one kernel fared. */
struct swept {
	bool failed; /* its error has gone to the progress stream */
	unsigned int runs; /* that are stored now */
	char name[SWEEP_NAME_MAX + 1]; /* in the store */
	char folder[PATH_MAX];
	char run_ids[SWEEP_RUNS_MAX][64];
};

/* It borrows everything. */
struct sweep_request {
	const struct config *config;
	const struct kernel_spec *kernels;
	size_t kernel_count;
	struct workload workload;
	const char *results_dir;
	int runs;
	int jobs;
	int cpu;
	bool tune;
	bool fresh; /* reuse no stored run */
	struct progress *progress;
};

/* Fills an entry of @outcomes for each kernel. Fails only for what concerns them all. */
int sweep_run(const struct sweep_request *request, struct swept *outcomes, struct error *err);

#endif
