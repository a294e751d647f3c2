/* What an unfinished bisect has learnt, kept in the cache so that the same command resumes. */
#ifndef HARNESS_BISECT_NOTEBOOK_H
#define HARNESS_BISECT_NOTEBOOK_H

#include "common/dict.h"
#include "common/error.h"

/* Starts zeroed. One that is not opened keeps its notes in memory alone. */
struct notebook {
	char *path;
	struct dict notes;
};

/* @key tells this bisect from others. A damaged notebook is as good as none. */
int notebook_open(struct notebook *notebook, const char *key, struct error *err);
/* A key has no tab or newline. Control characters in a value are escaped. */
int notebook_write(struct notebook *notebook, const char *key, const char *value,
		   struct error *err);
/* Removes the file unless @keep is set. */
void notebook_close(struct notebook *notebook, bool keep);

#endif
