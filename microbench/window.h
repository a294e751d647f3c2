/* The timed window, and the clock that it reads. */
#ifndef MICROBENCH_WINDOW_H
#define MICROBENCH_WINDOW_H

#include "common/error.h"
#include "microbench/cpu.h"

enum clock_kind {
	CLOCK_KIND_TICKS,
	CLOCK_KIND_INSNS, /* ticks, where the emulator makes them count instructions */
	CLOCK_KIND_CYCLES,
	CLOCK_KIND_NS,
};

struct timer {
	enum clock_kind kind;
	unsigned int shift;
	/* For cycles, once started. */
	int fd;
	struct perf_event_mmap_page *page;
	bool lost; /* the counter could not be read at some point */
};

int timer_choose(struct timer *timer, const char *name, unsigned int shift, struct error *err);
const char *timer_unit(const struct timer *timer);
/* In the process that will read it. @pmu_type is as for event_aim(). */
int timer_start(struct timer *timer, uint32_t pmu_type, struct error *err);
void timer_stop(struct timer *timer);
/* How many windows to average into one sample, because the clock is too coarse for one. */
unsigned int timer_batch(const struct timer *timer);
/* Cycles or nanoseconds, fenced. */
uint64_t timer_read_slow(struct timer *timer);

static inline bool timer_uses_ticks(const struct timer *timer)
{
	return timer->kind == CLOCK_KIND_TICKS || timer->kind == CLOCK_KIND_INSNS;
}

/* From a difference of two readings to the timer's unit. */
static inline double timer_scale(const struct timer *timer, uint64_t difference)
{
	return (double)(difference >> timer->shift);
}

/* Times @count system calls, which may be none. Check them with calls_check(). */
double window_calls(struct timer *timer, struct call *calls, size_t count);

/* Times the C statements given after @timer. The choice of clock stays outside the window. */
#define WINDOW(timer, ...)                                \
	({                                                \
		uint64_t opened_;                         \
		uint64_t closed_;                         \
		if (timer_uses_ticks(timer)) {            \
			opened_ = cpu_ticks();            \
			__VA_ARGS__;                      \
			closed_ = cpu_ticks();            \
		} else {                                  \
			opened_ = timer_read_slow(timer); \
			__VA_ARGS__;                      \
			closed_ = timer_read_slow(timer); \
		}                                         \
		timer_scale(timer, closed_ - opened_);    \
	})

/* Fails unless each call gave what was expected. */
int calls_check(const struct call *calls, size_t count, struct error *err);
/* Makes the calls outside any window, and checks them. */
int calls_make(struct call *calls, size_t count, struct error *err);

#endif
