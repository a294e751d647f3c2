/* The options that say how revisions are measured, which bisect and check share. */
#ifndef HARNESS_CMD_PROBING_H
#define HARNESS_CMD_PROBING_H

#include "harness/bisect/probe.h"
#include "harness/cmd/selection.h"
#include "harness/command.h"

struct probing_args {
	const char *config;
	struct selection selection;
	struct kernel_spec common;
	double threshold_pct;
	int max_runs;
	int cpu;
	bool tune;
};

#define PROBING_DEFAULTS                                                                    \
	{                                                                                   \
		.threshold_pct = THRESHOLD_DEFAULT, .max_runs = MAX_RUNS_DEFAULT, .cpu = -1 \
	}

/* clang-format off */
#define PROBING_OPTIONS(args)                                                          \
	OPT("threshold", OPTION_PERCENT, &(args).threshold_pct, "PCT",                 \
	    "the least change that counts (exact: 1; timed: 2)"),                      \
	OPT("config", OPTION_TEXT, &(args).config, "FILE",                             \
	    "names kernels and hosts (default: " DEFAULT_CONFIG ")"),                  \
	OPT("events", OPTION_LIST, &(args).selection.specs, "SPEC",                    \
	    "these events, in perf's syntax, or a set by its name"),                   \
	OPT("target", OPTION_TEXT, &(args).common.target, "TARGET",                    \
	    "exact (the default), kvm or a configured host"),                          \
	OPT("append", OPTION_TEXT, &(args).common.append, "ARGS",                      \
	    "add these to the kernel's command line"),                                 \
	OPT("kconfig", OPTION_TEXT, &(args).common.kconfig, "FILE",                    \
	    "build with this config or fragment"),                                     \
	OPT("make-args", OPTION_TEXT, &(args).common.make_args, "ARGS",                \
	    "build with these variables, such as LLVM=1"),                             \
	OPT("arch", OPTION_TEXT, &(args).common.arch, "ARCH",                          \
	    "build for x86_64 or arm64"),                                              \
	OPT("max-runs", OPTION_INT, &(args).max_runs, "N",                             \
	    "timed runs of a kernel per question (default: 32)", MAX_RUNS_LEAST, 1000), \
	OPT("cpu", OPTION_INT, &(args).cpu, "N", "measure on this CPU", 0, 8191),   \
	OPT("tune", OPTION_FLAG, &(args).tune, NULL, "steady the host for each run, as in \"run\"")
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
