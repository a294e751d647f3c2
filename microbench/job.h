/* What a microbench can be asked to do. The plan's PLAN_JOB names one. */
#ifndef MICROBENCH_JOB_H
#define MICROBENCH_JOB_H

#include "common/plan.h"
#include "common/registry.h"

struct job {
	const char *name;
	/* Runs already bound to the plan's CPU, and answers through microbench/emit.h. */
	int (*run)(const struct plan *plan, struct error *err);
};

#define JOB(object) REGISTER(jobs, object)

#endif
