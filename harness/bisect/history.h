/*
 * A graph of revisions, known by number, and its division into chains. The main chain
 * leads from the good end to the bad one. Every other revision between the ends lies
 * on one branch: a chain that a merge on some other chain brought in.
 */
#ifndef HARNESS_BISECT_HISTORY_H
#define HARNESS_BISECT_HISTORY_H

#include "common/base.h"

#define NO_REVISION SIZE_MAX
#define GOOD_REVISION 0

struct revision {
	size_t *parents; /* history_divide() puts first the one that its chain comes from */
	size_t parent_count;
	bool inside; /* the bad end has it and the good end does not */
	bool after_good; /* it is the good end, or descends from it */
	size_t child; /* the revision that brought it in, or NO_REVISION */
	/* Its place in history.order, and where those that it merged start there. */
	size_t place;
	size_t first_place;
};

/* Starts zeroed; owns everything in it. The last revision is the bad end. */
struct history {
	struct revision *revisions;
	size_t count;
	size_t *order; /* those inside, with each branch just before its merge */
	size_t inside_count;
};

/* From old to new. The first is the base, which belongs to another chain or lies outside. */
struct chain {
	size_t *revisions;
	size_t count;
};

/* Adds the good end first, and later other revisions that it descends from. Gives the number. */
size_t history_add_outside(struct history *history);
/* Its parents have been added before. */
size_t history_add(struct history *history, const size_t *parents, size_t parent_count);
/* Call it once, when all have been added. The bad end must descend from the good one. */
void history_divide(struct history *history);
void history_free(struct history *history);

/* The caller frees chain.revisions. */
struct chain history_main_chain(const struct history *history);
/* What @merge brought in through its parent number @parent. Empty if that was nothing new. */
struct chain history_branch(const struct history *history, size_t merge, size_t parent);

/* A run of history.order. */
struct span {
	size_t first;
	size_t count;
};

/* The revisions that come in after the chain's position @from, up to @to. */
struct span history_span(const struct history *history, const struct chain *chain, size_t from,
			 size_t to);

#endif
