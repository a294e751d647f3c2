/* What a bisect chooses among: the commits of a git range, or a list of kernels. */
#ifndef HARNESS_BISECT_REVISIONS_H
#define HARNESS_BISECT_REVISIONS_H

#include "harness/bisect/history.h"
#include "harness/config/config.h"

/* Set @common, which it borrows, and zero the rest. */
struct revisions {
	/* What the options say of every revision. With common.git, they are commits. */
	struct kernel_spec common;

	struct history history;
	struct strvec ids; /* by number: a full hash, or the word that the user gave */
	struct kernel_spec *listed; /* by number, for a list */
};

/* If @bad does not descend from @good, their merge base becomes the good end. */
int revisions_from_git(struct revisions *revisions, const char *good, const char *bad,
		       struct progress *progress, struct error *err);
/* Takes two words or more, oldest first. @config owns the strings of their specs. */
int revisions_from_list(struct revisions *revisions, struct config *config,
			const struct strvec *words, struct error *err);
void revisions_free(struct revisions *revisions);

static inline size_t revisions_bad(const struct revisions *revisions)
{
	return revisions->history.count - 1;
}

struct kernel_spec revisions_spec(const struct revisions *revisions, size_t number);
/* For people: a commit as the kernel cites it, 0123456789ab ("subject"). The caller frees it. */
char *revisions_title(const struct revisions *revisions, size_t number);

#endif
