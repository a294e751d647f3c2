/* The microbench as PID 1 of a guest. */
#ifndef MICROBENCH_INIT_H
#define MICROBENCH_INIT_H

#include "common/error.h"

/* Where the initramfs holds the plan. */
#define INIT_PLAN_PATH "/plan"

/* Mounts what the benchmarks need, and leaves the plan on stdin and the record channel on stdout.
 */
int init_start(struct error *err);
/* The kernel hands init the arguments that it does not know, in argv or in the environment. */
void init_report_unclaimed(char **words);
/* Lets the records drain and stops the guest. */
__attribute__((noreturn)) void init_finish(void);

#endif
