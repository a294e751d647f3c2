/* How coarse the clock is. Some TSCs advance by tens of ticks, and a median then jumps by as much.
 */
#ifndef MICROBENCH_CLOCK_STEP_H
#define MICROBENCH_CLOCK_STEP_H

#include "microbench/window.h"

/* Returns the step and sends it. It is 0, and not sent, for instructions and cycles. */
double clock_step_emit(struct timer *timer);

#endif
