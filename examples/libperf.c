/* Start, read and stop cycles and instructions through libperf, the kernel's tools/lib/perf. */
#include <errno.h>
#include <linux/perf_event.h>
#include <perf/core.h>
#include <perf/evlist.h>
#include <perf/evsel.h>
#include <perf/threadmap.h>
#include <perfcost.h>

#define EVENTS 2

static struct perf_evsel *add_event(struct perf_evlist *list, uint64_t config, bool leads)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = config,
		.disabled = leads,
		.exclude_kernel = 1,
	};
	struct perf_evsel *event = perf_evsel__new(&attr);

	perf_evlist__add(list, event);
	return event;
}

/* libperf reads one event at a time, and without a system call once the event is mapped. */
static int read_events(struct perf_evsel **events, struct perf_counts_values *values)
{
	return perf_evsel__read(events[0], 0, 0, &values[0]) |
	       perf_evsel__read(events[1], 0, 0, &values[1]);
}

static int time_reads(const char *name, struct perf_evsel **events)
{
	struct perf_counts_values values[EVENTS];
	int failed = 0;

	while (perfcost_next(name)) {
		perf_evsel__enable(events[0]);
		PERFCOST_TIME(failed |= read_events(events, values));
		perf_evsel__disable(events[0]);
		failed |= !values[1].val;
	}
	return failed;
}

int main(void)
{
	struct perf_thread_map *self = perf_thread_map__new_dummy();
	struct perf_evlist *list = perf_evlist__new();
	struct perf_evsel *events[EVENTS];
	int failed;

	libperf_init(NULL);
	events[0] = add_event(list, PERF_COUNT_HW_CPU_CYCLES, true);
	events[1] = add_event(list, PERF_COUNT_HW_INSTRUCTIONS, false);
	perf_thread_map__set_pid(self, 0, 0);
	perf_evlist__set_leader(list);
	perf_evlist__set_maps(list, NULL, self);
	failed = perf_evlist__open(list);
	if (failed) {
		const char *reason =
			failed == -ENOENT ? "this machine has no PMU" : strerror(-failed);

		perfcost_skip("libperf-start", reason);
		perfcost_skip("libperf-stop", reason);
		perfcost_skip("libperf-read", reason);
		perfcost_skip("libperf-read-mapped", reason);
		return 0;
	}
	while (perfcost_next("libperf-start")) {
		PERFCOST_TIME(failed |= perf_evsel__enable(events[0]));
		perf_evsel__disable(events[0]);
	}
	while (perfcost_next("libperf-stop")) {
		perf_evsel__enable(events[0]);
		PERFCOST_TIME(failed |= perf_evsel__disable(events[0]));
	}
	failed |= time_reads("libperf-read", events);
	failed |= perf_evsel__mmap(events[0], 0) | perf_evsel__mmap(events[1], 0);
	failed |= time_reads("libperf-read-mapped", events);
	return !!failed;
}
