/*
 * Sets the governor, turbo, NMI watchdog and user counter access, and puts them back. The old
 * values are written to a journal in /run first, so that any process can undo the change.
 */
#ifndef COMMON_TUNE_H
#define COMMON_TUNE_H

#include "common/error.h"

#include <sys/types.h>

/* Starts zeroed. */
struct tuning {
	char *summary; /* for ENV_TUNED; NULL while nothing is tuned */
	int journal_fd;
	pid_t keeper_pid; /* restores the settings if this process dies */
	int keeper_fd;
};

/* A failure changes nothing. */
int tune_apply(struct tuning *tuning, struct error *err);
/* Safe on a zeroed struct. */
int tune_restore(struct tuning *tuning, struct error *err);
/* Undoes what a dead process left tuned, if this user may. */
int tune_recover(struct error *err);

#endif
