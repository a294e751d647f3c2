#include "microbench/window.h"

#include "common/events/open.h"
#include "microbench/open_thread.h"
#include "microbench/userpage.h"
#include "microbench/vdso.h"

#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A sample should resolve about a nanosecond. */
#define FINE_TICKS_HZ 1000000000
#define BATCH_MAX 64

static const char *const units[] = {
	[CLOCK_KIND_TICKS] = "ticks",
	[CLOCK_KIND_INSNS] = "insns",
	[CLOCK_KIND_CYCLES] = "cycles",
	[CLOCK_KIND_NS] = "ns",
};

int timer_choose(struct timer *timer, const char *name, unsigned int shift, struct error *err)
{
	for (size_t kind = 0; kind < ARRAY_SIZE(units); kind++) {
		if (!strcmp(name, units[kind])) {
			*timer = (struct timer){ .kind = (enum clock_kind)kind };
			timer->shift = kind == CLOCK_KIND_INSNS ? shift : 0;
			return 0;
		}
	}
	return error_set(err, "unknown clock \"%s\"; use ticks, cycles or ns", name);
}

const char *timer_unit(const struct timer *timer)
{
	return units[timer->kind];
}

static int start_cycles(struct timer *timer, uint32_t pmu_type, struct error *err)
{
	struct event event = {
		.name = "cycles",
		.attr = { .size = sizeof(struct perf_event_attr),
			  .type = PERF_TYPE_HARDWARE,
			  .config = PERF_COUNT_HW_CPU_CYCLES,
			  .config1 = CPU_USER_ACCESS_CONFIG1,
			  .pinned = 1 },
	};
	struct reading reading;
	int fd;

	event_aim(&event.attr, pmu_type);
	fd = event_open_in_thread(&event.attr, gettid(), -1);
	if (fd < 0)
		return event_explain(&event, -fd, 0, 0, err);
	timer->fd = fd;
	timer->page = userpage_map(timer->fd, err);
	if (!timer->page)
		return -1;
	/* arm64 grants access when the task is next scheduled in. */
	usleep(1);
	if (!userpage_read(timer->page, cpu_read_counter, &reading))
		return userpage_unreadable(PERF_TYPE_HARDWARE, err);
	return 0;
}

int timer_start(struct timer *timer, uint32_t pmu_type, struct error *err)
{
	if (timer->kind == CLOCK_KIND_CYCLES && start_cycles(timer, pmu_type, err))
		return error_wrap(err, "--clock cycles cannot be used here");
	return 0;
}

void timer_stop(struct timer *timer)
{
	userpage_unmap(timer->page);
	if (timer->fd > 0)
		close(timer->fd);
	timer->page = NULL;
	timer->fd = 0;
}

unsigned int timer_batch(const struct timer *timer)
{
	uint64_t hz = cpu_ticks_hz();

	/* The nanosecond clock is the same counter, scaled. */
	if (!hz || timer->kind == CLOCK_KIND_INSNS || timer->kind == CLOCK_KIND_CYCLES)
		return 1;
	return (unsigned int)MAX(1, MIN(FINE_TICKS_HZ / hz, BATCH_MAX));
}

/* Not inlined, so that both edges of a window are one path. */
__attribute__((noinline)) uint64_t timer_read_slow(struct timer *timer)
{
	struct reading reading;
	struct timespec now;

	__asm__ volatile(MARK_EDGE);
	cpu_fence();
	if (timer->kind == CLOCK_KIND_CYCLES) {
		timer->lost |= !userpage_read(timer->page, cpu_read_counter, &reading);
	} else {
		timer->lost |= vdso_clock_gettime(CLOCK_MONOTONIC, &now) != 0;
		reading.count = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
	}
	cpu_fence();
	return reading.count;
}

double window_calls(struct timer *timer, struct call *calls, size_t count)
{
	uint64_t opened;

	if (timer_uses_ticks(timer))
		return timer_scale(timer,
				   count ? cpu_time_calls(calls, count) : cpu_time_nothing());
	opened = timer_read_slow(timer);
	if (count)
		cpu_call(calls, count);
	return timer_scale(timer, timer_read_slow(timer) - opened);
}

static const char *call_name(const struct call *call)
{
	switch (call->nr) {
	case SYS_ioctl:
		return "ioctl";
	case SYS_read:
		return "read";
	case SYS_prctl:
		return "prctl";
	case SYS_close:
		return "close";
	case SYS_perf_event_open:
		return "perf_event_open";
	default:
		return "the system call";
	}
}

int calls_check(const struct call *calls, size_t count, struct error *err)
{
	for (const struct call *call = calls; call < calls + count; call++) {
		if (call->result < 0)
			return error_set(err, "%s failed: %s", call_name(call),
					 strerror((int)-call->result));
		if (call->expected == CALL_ANY || call->result == call->expected)
			continue;
		if (call->nr == SYS_read && !call->result)
			return error_skip(
				err,
				"the pinned group cannot be scheduled: other pinned events, such as the NMI watchdog's, hold the counters");
		return error_set(err, "%s returned %ld where %ld was expected", call_name(call),
				 call->result, call->expected);
	}
	return 0;
}

int calls_make(struct call *calls, size_t count, struct error *err)
{
	if (count)
		cpu_call(calls, count);
	return calls_check(calls, count, err);
}
