/* PERF_EVENT_IOC_RESET on each leader of stopped events. */
#include "microbench/fixture.h"

#include <inttypes.h>

static void reset_list(struct catalog *catalog)
{
	catalog_sweep(catalog, &(struct sweep){ SHAPES_OPENED | SHAPE_FLAG });
}

static int reset_sample(struct trial *trial, double *value, struct error *err)
{
	return fixture_time(trial, fixture_counters(trial)->reset, value, err);
}

static int reset_verify(struct trial *trial, struct error *err)
{
	const struct counters *counters = fixture_counters(trial);

	/* The proof leaves counts to clear. */
	if (fixture_verify(trial, err) || counters_do(counters->reset, err) ||
	    counters_do(counters->read, err))
		return -1;
	for (size_t i = 0; i < counters->count; i++) {
		const struct counter *counter = &counters->items[i];
		bool cleared = !counter->event.member || counters->shape.kind == SHAPE_FLAG;

		if (cleared && *counter->value)
			return error_set(err, "%s still reads %" PRIu64 " after a reset",
					 counter->event.name, *counter->value);
	}
	return 0;
}

static const struct bench_info reset_info = {
	.name = "reset",
	.about = "Clearing the counts of stopped events: an ioctl on each leader.",
	.rank = 50,
	.calls = { .per_leader = 1 },
};

static const struct bench reset_bench = {
	.info = &reset_info,
	.state_size = sizeof(struct fixture),
	.list = reset_list,
	.setup = fixture_setup,
	.sample = reset_sample,
	.verify = reset_verify,
	.teardown = fixture_teardown,
};
BENCH(reset_bench, reset_info);
