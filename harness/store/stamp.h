/*
 * When a run was last asked for. Going back to an earlier build reuses its stored run, and
 * that build is then the latest again. A run is never changed, so the cache keeps that fact.
 */
#ifndef HARNESS_STORE_STAMP_H
#define HARNESS_STORE_STAMP_H

#include <time.h>

/* A time that sorts as text. A run's id starts with one. */
struct stamp {
	char text[48];
};

struct stamp stamp_at(const struct timespec *time);
/* Notes that the run at @run_dir stood in for a new one just now, if the cache can be written. */
void stamp_reuse(const char *run_dir);

#endif
