/* Finds the steps in a history's levels. It does no I/O, so simulations can drive it. */
#ifndef HARNESS_BISECT_SEARCH_H
#define HARNESS_BISECT_SEARCH_H

#include "harness/bisect/evidence.h"
#include "harness/bisect/history.h"

enum finding_kind {
	FINDING_COMMIT, /* @new makes the step */
	FINDING_MERGE, /* the merge @new makes it, and its branches alone do not */
	FINDING_HIDDEN, /* one of the suspects makes it, and skips hide which */
	FINDING_UNDECIDED, /* the ends differ, and the noise hides where */
	FINDING_CREEP, /* the ends differ, and no step between them reaches the threshold */
};

struct finding {
	enum finding_kind kind;
	size_t old; /* the two revisions that @change is between */
	size_t new;
	struct change change;
	struct span suspects;
	size_t merge; /* the one on the main chain that brought it in, or NO_REVISION */
	struct change merge_change;
	bool inner_merge; /* @change is that of a whole merge on a branch */
};

/* Set the first two fields, which it borrows, and zero the rest. */
struct search {
	const struct history *history;
	struct evidence *evidence;

	struct change ends;
	struct finding *findings; /* oldest first */
	size_t count;
};

/*
 * Measures both ends, and finds nothing unless search.ends shows a real change. An end that
 * would have to be skipped fails with ERROR_BAD_KERNEL. The caller frees, after a failure too.
 */
int search_run(struct search *search, struct error *err);
void search_free(struct search *search);

#endif
