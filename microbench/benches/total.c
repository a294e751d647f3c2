/* Enable, disable and read as one region: what measuring an empty stretch of code costs. */
#include "microbench/fixture.h"

#include <string.h>

static void total_list(struct catalog *catalog)
{
	catalog_sweep(catalog, &(struct sweep){ SHAPES_ALL, .reads = true });
	catalog_sweep(catalog, &(struct sweep){ SHAPE_GROUP, "ids" });
	catalog_sweep(catalog, &(struct sweep){ SHAPE_GROUP, "times" });
	catalog_sweep(catalog, &(struct sweep){ SHAPE_GROUP, "clock" });
}

static const char *total_unit(const struct case_id *id)
{
	return strcmp(id->variant, "clock") ? NULL : "ns";
}

static int total_setup(struct trial *trial, struct error *err)
{
	if (trial_is(trial, "clock")) {
		trial->timer.kind = CLOCK_KIND_NS;
		trial->timer.shift = 0;
	}
	return fixture_setup(trial, err);
}

static int total_sample(struct trial *trial, double *value, struct error *err)
{
	return fixture_time(trial, fixture_counters(trial)->total, value, err);
}

static const struct bench total_bench = {
	.name = "total",
	.state_size = sizeof(struct fixture),
	.reads = true,
	.list = total_list,
	.unit = total_unit,
	.setup = total_setup,
	.sample = total_sample,
	.verify = fixture_verify,
	.teardown = fixture_teardown,
};
BENCH(total_bench);
