/* Answers a search by building and measuring revisions, or from the notebook if it can. */
#ifndef HARNESS_BISECT_PROBE_H
#define HARNESS_BISECT_PROBE_H

#include "harness/analysis/pool.h"
#include "harness/bisect/evidence.h"
#include "harness/bisect/notebook.h"
#include "harness/bisect/revisions.h"
#include "harness/sweep/testbed.h"

/* Set the fields before the gap, which it borrows, and zero the rest. */
struct probe {
	const struct revisions *revisions;
	const struct config *config;
	struct workload workload; /* its cases are not used */
	const char *case_name;
	const char *reuse_dir; /* a store for exact runs, or NULL */
	int cpu;
	bool tune;
	struct criteria criteria; /* the threshold; runs fill in the rest */
	struct progress *progress;

	struct notebook notebook;
	struct tried **tried; /* by revision; NULL if it has not been */
	size_t *order; /* the revisions tried */
	size_t tried_count;
	size_t boots; /* made by this process */
	size_t steps;
	size_t timed_steps; /* those that did not come from the notebook, and their time */
	double timed_seconds;
	double step_started;
	size_t step_boots;
};

extern const struct evidence_ops probe_ops;

/* Prepares a revision unless that has been done. The probe owns the testbed. */
const struct testbed *probe_testbed(struct probe *probe, size_t revision, struct error *err);
/* Adds a run of @cases to @pool. It goes neither to the notebook nor to the search. */
int probe_survey(struct probe *probe, size_t revision, const struct strvec *cases,
		 struct pool *pool, struct error *err);
void probe_close(struct probe *probe, bool keep_notebook);

/* Why a revision was skipped, in one line, or NULL. */
const char *probe_skip_reason(const struct probe *probe, size_t revision);
/* The case's unit, once it has been measured. */
const char *probe_unit(const struct probe *probe);
/* A key of env.csv in the good end's first run, or NULL. */
const char *probe_env(const struct probe *probe, const char *key);

#endif
