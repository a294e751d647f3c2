#include "harness/counting/venue.h"

static int open_testbed(const struct venue *venue, struct config *config, struct testbed *testbed,
			struct error *err)
{
	if (config_load(config, venue->config, err))
		return -1;
	if (venue->kernel && config_resolve(config, venue->kernel, &testbed->spec, err))
		return -1;
	if (venue->target)
		testbed->spec.target = venue->target;
	return testbed_open(testbed, config, err);
}

int venue_run(const struct venue *venue, bool needs_programs, struct plan *plan,
	      struct stream *stream, struct progress *progress, struct error *err)
{
	struct testbed testbed = { .cpu = venue->cpu, .progress = progress };
	struct config config = { 0 };
	int result = open_testbed(venue, &config, &testbed, err);

	if (!result && needs_programs && !testbed.target->running)
		result = error_set(err, "a guest has no programs but the microbench; drop the "
					"command, or use the running kernel or a lab host");
	if (!result)
		result = testbed_run_plan(&testbed, plan, stream, err);
	progress_clear(progress);
	testbed_close(&testbed);
	config_free(&config);
	return result;
}
