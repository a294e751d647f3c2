/* Staying on one CPU. */
#ifndef MICROBENCH_AFFINITY_H
#define MICROBENCH_AFFINITY_H

#include "common/error.h"

/* Binds the calling thread to @cpu, and checks that it got there. */
int affinity_bind(int cpu, struct error *err);
int affinity_check(int cpu, struct error *err);
/*
 * Another CPU with @cpu's kind of core, among those that the microbench was allowed when it
 * started, or -1. @sysfs is NULL for /sys.
 */
int affinity_other(const char *sysfs, int cpu);

#endif
