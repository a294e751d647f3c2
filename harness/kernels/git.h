/* Questions to a git repository. Nothing here writes to it, or to its checkout. */
#ifndef HARNESS_KERNELS_GIT_H
#define HARNESS_KERNELS_GIT_H

#include "harness/util/proc.h"

/* The digits of a hash that the kernel cites. */
#define GIT_SHORT_ID 12

/* Starts zeroed; owns its strings. */
struct commit {
	char *id; /* in full */
	char *tree;
	char *subject;
	char *author;
};

/* Runs git with @args in @repo. Gives its output without the last newline, or NULL. */
char *git_ask(const char *repo, const char *const *args, struct error *err);

/* The caller frees @commit, after a failure too. */
int git_find_commit(const char *repo, const char *rev, struct commit *commit, struct error *err);
void git_commit_free(struct commit *commit);

/*
 * Makes @dir/src hold the files of the commit @id, touching only those that differ. The index is
 * in @dir too, so the repository does not know of this work tree. The caller keeps others out of
 * @dir, and sets @recover if the last call may have been cut short.
 */
int git_export(const char *repo, const char *id, const char *dir, bool recover, struct error *err);

#endif
