/* Enable, disable and read as one region: what measuring an empty stretch of code costs. */
#include "microbench/fixture.h"

static void total_list(struct catalog *catalog)
{
	catalog_sweep(catalog, &(struct sweep){ SHAPES_ALL, .reads = true });
	catalog_sweep(catalog, &(struct sweep){ SHAPE_GROUP, "ids" });
	catalog_sweep(catalog, &(struct sweep){ SHAPE_GROUP, "times" });
	catalog_sweep(catalog, &(struct sweep){ SHAPE_GROUP, "clock" });
}

static int total_setup(struct trial *trial, struct error *err)
{
	if (trial_has(trial, "clock")) {
		trial->timer.kind = CLOCK_KIND_NS;
		trial->timer.shift = 0;
	}
	return fixture_setup(trial, err);
}

static int total_sample(struct trial *trial, double *value, struct error *err)
{
	return fixture_time(trial, fixture_counters(trial)->total, value, err);
}

static const struct bench_variant total_variants[] = {
	{ "clock", "It is timed with clock_gettime, as a check on the tick counter.", "ns" },
	{ 0 },
};

static const struct bench_info total_info = {
	.name = "total",
	.about = "Enable, disable and read as one region: the cost of measuring nothing.",
	.rank = 40,
	.calls = { .per_toggle = 2, .per_leader = 1 },
	.variants = total_variants,
};

static const struct bench total_bench = {
	.info = &total_info,
	.state_size = sizeof(struct fixture),
	.reads = true,
	.list = total_list,
	.setup = total_setup,
	.sample = total_sample,
	.verify = fixture_verify,
	.teardown = fixture_teardown,
};
BENCH(total_bench, total_info);
