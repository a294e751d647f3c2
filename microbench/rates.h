/* How ticks relate to seconds, and the probe's cycles to a PMU's. */
#ifndef MICROBENCH_RATES_H
#define MICROBENCH_RATES_H

#include "microbench/machine.h"

/* One moment on two clocks. */
struct instant {
	uint64_t ticks;
	double seconds;
};

struct instant instant_now(void);
double rates_tick_hz(struct instant since);
/* What the cycles event counts for each cycle that the probe assumes; NAN without that event. */
double rates_cycles_ratio(const struct machine *machine);

#endif
