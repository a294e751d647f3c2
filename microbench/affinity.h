/* Staying on one CPU. */
#ifndef MICROBENCH_AFFINITY_H
#define MICROBENCH_AFFINITY_H

#include "common/error.h"

/* Binds the calling thread to @cpu, and checks that it got there. */
int affinity_bind(int cpu, struct error *err);
int affinity_check(int cpu, struct error *err);
/* A CPU besides @cpu that the microbench was allowed when it started, or -1. */
int affinity_other(int cpu);

#endif
