#include "microbench/rates.h"

#include "common/events/open.h"
#include "common/io.h"
#include "microbench/chain.h"

#include <math.h>
#include <unistd.h>

#define INSTANT_TRIES 5
#define RATIO_TRIES 20
/* Long enough to dwarf the way into and out of read(), and short enough to miss interrupts. */
#define RATIO_TURNS 4000

struct instant instant_now(void)
{
	uint64_t narrowest = UINT64_MAX;
	struct instant best = { 0 };

	/* An interrupt between the two readings would set them apart. */
	for (int i = 0; i < INSTANT_TRIES; i++) {
		uint64_t before = cpu_ticks();
		double seconds = io_now_seconds();
		uint64_t width = cpu_ticks() - before;

		if (width < narrowest) {
			narrowest = width;
			best = (struct instant){ before + width / 2, seconds };
		}
	}
	return best;
}

double rates_tick_hz(struct instant since)
{
	struct instant now = instant_now();

	if (cpu_ticks_hz())
		return (double)cpu_ticks_hz();
	return (double)(now.ticks - since.ticks) / (now.seconds - since.seconds);
}

/* A pinned event that is off the PMU reads as nothing. */
static double count_chain(int fd)
{
	uint64_t before;
	uint64_t after;

	if (read(fd, &before, sizeof(before)) != sizeof(before))
		return NAN;
	chain_run(RATIO_TURNS);
	if (read(fd, &after, sizeof(after)) != sizeof(after))
		return NAN;
	return (double)(after - before);
}

double rates_cycles_ratio(const struct machine *machine)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_CPU_CYCLES,
		.pinned = 1,
		.exclude_kernel = 1,
		.exclude_hv = 1,
	};
	double least = NAN;
	int fd;

	event_aim(&attr, machine->pmu_type);
	fd = event_open(&attr, 0, -1, -1, 0);
	if (fd < 0)
		return NAN;
	for (int i = 0; i < RATIO_TRIES; i++)
		least = fmin(least, count_chain(fd));
	close(fd);
	return least / (RATIO_TURNS * CHAIN_TURN_ADDS);
}
