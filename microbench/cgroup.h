/* The cgroups that events count for. */
#ifndef MICROBENCH_CGROUP_H
#define MICROBENCH_CGROUP_H

#include "common/error.h"

#include <sys/types.h>

/* Names the cgroup below which a case may create its own. A guest's init sets it. */
#define CGROUP_PARENT_VARIABLE "PERFCOST_CGROUP"

/* Returns a descriptor for the calling process's cgroup, or -1. */
int cgroup_open_own(struct error *err);

/* One of our own making. Starts zeroed. */
struct cgroup {
	char *folder;
	int fd;
	char *home; /* if the calling process has joined it, where it was before */
};

/* @name need only be unique among those in use on this CPU. */
int cgroup_create(struct cgroup *cgroup, const char *name, struct error *err);
/* A @pid of 0 is the calling process. */
int cgroup_join(struct cgroup *cgroup, pid_t pid, struct error *err);
/* Once its other processes have ended. Safe after a failure. */
void cgroup_remove(struct cgroup *cgroup);

#endif
