/* Chooses what to compare after a sweep. */
#ifndef HARNESS_ANALYSIS_LATEST_H
#define HARNESS_ANALYSIS_LATEST_H

#include "harness/analysis/builds.h"
#include "harness/analysis/pool.h"

/* It borrows everything. */
struct latest {
	const struct builds *builds; /* all of a store */
	const struct strvec *configured; /* the names in kernels.conf, in its order */
	const char *baseline; /* may be NULL */
	const struct strvec *globs; /* the cases of interest; empty for all */
};

/* Pushes the configured names that have runs, or the kernel measured last if it is none of them. */
void latest_names(const struct latest *latest, struct strvec *names);

/*
 * Loads the newest build of @name, and the first of these that can be compared with it: the
 * baseline, its own earlier builds, the kernels above it in kernels.conf, and those measured
 * before it. Without one, old->name stays NULL. The caller frees both, after a failure too.
 */
int latest_pair(const struct latest *latest, const char *name, struct pool *old, struct pool *new,
		struct error *err);

#endif
