/* Finds a stored run that makes a visit needless. */
#ifndef HARNESS_SWEEP_REUSE_H
#define HARNESS_SWEEP_REUSE_H

#include "harness/store/run.h"

/*
 * Reads into @run a run of the kernel @name whose environment agrees with @wanted, after passing
 * over @passed_over such runs. A damaged run is as good as none.
 */
bool reuse_find(const char *results_dir, const char *name, const struct dict *wanted,
		size_t passed_over, struct run *run);

#endif
