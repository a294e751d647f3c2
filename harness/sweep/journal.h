/*
 * Lets a sweep of timed boots resume. Its runs carry an id, which stays in the cache until the
 * sweep is complete, so the same command finds them and makes only those that are missing.
 */
#ifndef HARNESS_SWEEP_JOURNAL_H
#define HARNESS_SWEEP_JOURNAL_H

#include "common/base.h"

/* Starts zeroed. */
struct journal {
	char *id; /* NULL if there is no journal, and so no resuming */
	char *path;
	int fd;
};

/* @key tells this sweep from others. The same sweep running elsewhere keeps the journal. */
void journal_open(struct journal *journal, const char *key);
void journal_close(struct journal *journal, bool complete);

#endif
