/* Costs summed under names, in the order in which the names first came. */
#ifndef HARNESS_EXPLAIN_TALLY_H
#define HARNESS_EXPLAIN_TALLY_H

#include "common/base.h"

struct tally_row {
	char *name;
	double cost;
	double calls;
};

/* Starts zeroed; owns its rows, which never move. */
struct tally {
	struct tally_row **rows;
	size_t count;
	void *index;
};

/* Adds an empty row if there is none. */
RETURNS_NONNULL struct tally_row *tally_row(struct tally *tally, const char *name);
/* NULL when absent. */
const struct tally_row *tally_find(const struct tally *tally, const char *name);
void tally_free(struct tally *tally);

/* One name in two tallies. It borrows the name; a side that lacks it has zeroes. */
struct tally_pair {
	const char *name;
	struct tally_row before;
	struct tally_row after;
};

/* Every name of @before, then the rest of @after, which may be NULL. The caller frees the array. */
struct tally_pair *tally_join(const struct tally *before, const struct tally *after, size_t *count);

#endif
