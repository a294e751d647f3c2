/* Where a counting job runs: the options that "equiv" and "events" share. */
#ifndef HARNESS_COUNTING_VENUE_H
#define HARNESS_COUNTING_VENUE_H

#include "harness/options.h"
#include "harness/sweep/testbed.h"

/* With NULLs and a @cpu of -1, it is the running kernel. */
struct venue {
	const char *config;
	const char *kernel;
	const char *target;
	int cpu;
};

#define VENUE_OPTIONS(venue)                                                                  \
	OPT("kernel", OPTION_TEXT, &(venue).kernel, "PATH",                                   \
	    "boot this image, package or configured kernel"),                                 \
		OPT("target", OPTION_TEXT, &(venue).target, "TARGET",                         \
		    "native, exact, kvm or a configured host"),                               \
		OPT("config", OPTION_TEXT, &(venue).config, "FILE",                           \
		    "where kernels and hosts are named"),                                     \
		OPT("cpu", OPTION_INT, &(venue).cpu, "N", "run the workloads on this CPU", 0, \
		    8191)

/* Runs @plan there. With @needs_programs, a guest that holds only the microbench is refused. */
int venue_run(const struct venue *venue, bool needs_programs, struct plan *plan,
	      struct stream *stream, struct progress *progress, struct error *err);

#endif
