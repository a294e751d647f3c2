/* The options that say how revisions are measured, which bisect and check share. */
#ifndef HARNESS_CMD_PROBING_H
#define HARNESS_CMD_PROBING_H

#include "harness/bisect/probe.h"
#include "harness/cmd/selection.h"
#include "harness/command.h"

struct probing_args {
	struct kernel_choice choice;
	struct selection selection;
	double threshold_pct;
	int max_runs;
};

/* clang-format off */
#define PROBING_DEFAULTS \
	{ .choice = KERNEL_CHOICE_INIT, .threshold_pct = THRESHOLD_DEFAULT, .max_runs = MAX_RUNS_DEFAULT }

#define PROBING_OPTIONS(args)                                                          \
	OPT_THRESHOLD(&(args).threshold_pct),                                          \
	OPT_EVENTS(&(args).selection.specs),                                           \
	KERNEL_OPTIONS(&(args).choice),                                                \
	OPT_INT("max-runs", &(args).max_runs,                                          \
		"timed runs of a kernel per question (default: 32)", MAX_RUNS_LEAST, 1000)
/* clang-format on */

/* What both commands load before they measure. Starts zeroed. */
struct probing {
	struct config config;
	struct dict event_sets;
	struct strvec cases;
	struct revisions revisions; /* has its common spec, and no revisions yet */
};

/* Sets up @probe but for its case. The caller frees @probing, after a failure too. */
int probing_open(struct probing *probing, const struct probing_args *args, struct probe *probe,
		 struct progress *progress, struct error *err);
void probing_free(struct probing *probing);

#endif
