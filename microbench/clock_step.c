#include "microbench/clock_step.h"

#include "common/env.h"
#include "common/result.h"
#include "microbench/emit.h"

#include <stdio.h>

#define TRIES 4096
#define SPINS_MAX 512
#define SPAN 4096

/* Times waits of many lengths, and looks at the gaps between the readings that ever come. */
static double find_step(struct timer *timer)
{
	static unsigned int seen[SPAN];
	static double gaps[SPAN];
	size_t previous = 0;
	size_t count = 0;

	for (unsigned int i = 0; i < TRIES; i++) {
		double reading = WINDOW(timer, {
			for (unsigned int spin = i % SPINS_MAX; spin; spin--)
				__asm__ volatile("");
		});

		if (reading < SPAN)
			seen[(size_t)reading]++;
	}
	for (size_t reading = 1; reading < SPAN; reading++) {
		/* A reading that came once may be an interrupted wait, far from the rest. */
		if (seen[reading] < 2)
			continue;
		if (previous)
			gaps[count++] = (double)(reading - previous);
		previous = reading;
	}
	values_sort(gaps, count);
	/* A step of 24.5 shows as gaps of 24 and of 1, so the median would not do. */
	return count ? gaps[count * 3 / 4] : 0;
}

double clock_step_emit(struct timer *timer)
{
	char text[32];
	double step;

	if (timer->kind != CLOCK_KIND_TICKS && timer->kind != CLOCK_KIND_NS)
		return 0;
	step = find_step(timer) / timer_batch(timer);
	snprintf(text, sizeof(text), "%g", step);
	if (step > 0)
		emit(RECORD("env", ENV_CLOCK_STEP, text));
	return step;
}
