/* A user's command as a workload. It waits to be released, so that events can be attached. */
#ifndef MICROBENCH_COUNTING_CHILD_H
#define MICROBENCH_COUNTING_CHILD_H

#include "common/error.h"

#include <sys/types.h>

/* Starts zeroed. */
struct child {
	const char *name;
	pid_t pid; /* 0 once it has ended */
	int socket_fd; /* releases it, and brings back the errno of a failed exec */
	int output_fd; /* what it wrote to stderr */
};

/* The caller stops @child, after a failure too. */
int child_start(struct child *child, char *const *argv, struct error *err);
/* Lets it run, and waits for it. Any exit status but 0 fails. */
int child_finish(struct child *child, struct error *err);
void child_stop(struct child *child);

#endif
