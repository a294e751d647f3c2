/* How coarse the clock is. Some TSCs advance by tens of ticks, and a median then jumps by as much.
 */
#ifndef MICROBENCH_GRAIN_H
#define MICROBENCH_GRAIN_H

#include "microbench/window.h"

/* Sends ENV_CLOCK_STEP, unless the clock counts instructions or cycles, or shows no step. */
void grain_emit(struct timer *timer);

#endif
