/* How coarse the clock is. Some TSCs advance by tens of ticks, and a median then jumps by as much.
 */
#ifndef MICROBENCH_CLOCK_STEP_H
#define MICROBENCH_CLOCK_STEP_H

#include "microbench/window.h"

/* Sends ENV_CLOCK_STEP, unless the clock counts instructions or cycles, or shows no step. */
void clock_step_emit(struct timer *timer);

#endif
