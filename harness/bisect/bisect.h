/* One whole bisect: the case, the search and an explanation of each finding. */
#ifndef HARNESS_BISECT_BISECT_H
#define HARNESS_BISECT_BISECT_H

#include "harness/bisect/probe.h"
#include "harness/bisect/search.h"
#include "harness/explain/explain.h"

/* Which functions a finding's change lies in. */
struct account {
	struct difference difference;
	char *failure; /* why that is not known, or NULL */
};

/* Set @probe as its header says but for the case, and @max_runs. Zero the rest. */
struct bisect {
	struct probe probe;
	size_t max_runs;

	char *case_name;
	struct evidence evidence;
	struct search search;
	struct account *accounts; /* beside search.findings */
	bool resumable; /* the same command would go on from here */
};

/*
 * With several @cases it takes the one that rose most. Ends that do not differ are an error.
 * The caller frees @bisect, after a failure too.
 */
int bisect_run(struct bisect *bisect, const struct strvec *cases, bool explain, struct error *err);
void bisect_free(struct bisect *bisect);

/* Appends "1434 -> 1457 insns (+23, +1.6%)", with the interval of a timed change. */
void bisect_format_change(const struct probe *probe, const struct change *change,
			  struct strbuf *out);

#endif
