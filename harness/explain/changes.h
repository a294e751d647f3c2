/* Two profiles, function by function. */
#ifndef HARNESS_EXPLAIN_CHANGES_H
#define HARNESS_EXPLAIN_CHANGES_H

#include "harness/store/profile.h"

/* It borrows the name. A side that does not run the function has zeroes. */
struct function_change {
	const char *function;
	struct spending old;
	struct spending new;
};

/* Owns its array. */
struct changes {
	struct function_change *items;
	size_t count;
};

/* Every function of either, by name. @new may be NULL. */
struct changes changes_join(const struct profile *old, const struct profile *new);
/* While they are by name; NULL if neither side has @function. */
const struct function_change *changes_find(const struct changes *changes, const char *function);
/* The largest change of cost first. With one profile, that is the dearest function. */
void changes_sort(struct changes *changes);
void changes_free(struct changes *changes);

/* Whether its cost, its calls or its operations differ. */
bool function_changed(const struct function_change *change);
/* The function in which @operation's count moved furthest the way that the call's did, or NULL. */
const char *changes_where(const struct changes *changes, enum operation operation);

#endif
