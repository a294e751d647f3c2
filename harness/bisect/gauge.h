/* Reads one quantity off a runner's runs for a search, and has the judge compare them. */
#ifndef HARNESS_BISECT_GAUGE_H
#define HARNESS_BISECT_GAUGE_H

#include "harness/bisect/measurements.h"
#include "harness/bisect/runner.h"

enum gauge_kind {
	GAUGE_CASE, /* the figure, with the verdict on the case as a whole */
	GAUGE_FIGURE,
	GAUGE_OPERATION,
};

/* It must not move once it is open. The fields after the gap start zeroed. */
struct gauge {
	struct runner *runner;
	enum gauge_kind kind;
	enum operation operation;
	double threshold_pct; /* or THRESHOLD_DEFAULT */

	struct quantity quantity; /* known from the first run on */
	struct scale scale;
	struct measurements measurements;
};

void gauge_open(struct gauge *gauge, size_t max_runs);
void gauge_close(struct gauge *gauge);

/* The judge's word on all the runs of two revisions that are known. */
struct judgement gauge_judge(const struct gauge *gauge, size_t old, size_t new);
/*
 * Appends @change between those two as "1434 -> 1457 insns (+23, +1.6%)", with the interval of a
 * timed one, and the expensive operations that moved with it.
 */
void gauge_describe(const struct gauge *gauge, size_t old, size_t new, const struct change *change,
		    struct strbuf *out);

#endif
