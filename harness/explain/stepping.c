/* A profile from stepping through one call in the exact guest. */
#include "common/text.h"
#include "harness/explain/lines.h"
#include "harness/explain/methods.h"
#include "harness/explain/tracer.h"

#include <string.h>

/* Counted by the guest's clock but never stepped, such as time asleep. */
#define ROW_NOT_STEPPED "[not stepped]"

struct stepping {
	struct addresses trace;
	struct symbols symbols;
	bool ask_names;
	bool reported;
	bool steady;
	double measured;
	double traced;
};

static int take_record(void *context, const struct strvec *record, struct error *err)
{
	struct stepping *stepping = context;

	symbols_take_record(&stepping->symbols, record);
	if (record_is(record, "traced", 3)) {
		stepping->reported = text_to_double(record->items[1], &stepping->measured) &&
				     text_to_double(record->items[2], &stepping->traced);
		stepping->steady = text_equal(record->items[3], "1");
	}
	return 0;
}

static int run_traced(const struct visit *visit, struct error *err)
{
	struct stepping *stepping = visit->stream->context;

	return tracer_run(visit, stepping->ask_names, &stepping->trace, err);
}

static int visit_guest(const struct testbed *testbed, struct plan *plan, struct stepping *stepping,
		       struct error *err)
{
	static const struct target traced = {
		.name = "exact",
		.exact = true,
		.boots = true,
		.run = run_traced,
	};
	struct stream stream = { .on_record = take_record, .context = stepping };
	struct testbed guest = *testbed;
	int result;

	guest.target = &traced;
	guest.host = NULL;
	dict_set(&plan->settings, PLAN_JOB, "trace");
	result = testbed_run_plan(&guest, plan, &stream, err);
	stream_free(&stream);
	if (!result && !stepping->reported)
		return error_set(err, "the microbench did not say what it traced");
	if (!result && !stepping->trace.count)
		return error_skip(err, "it has no timed window of its own to step");
	return result;
}

/* The rows must add up to what the guest's own clock gave. Where they cannot, say so. */
static void reconcile(const struct stepping *stepping, struct breakdown *profile)
{
	if (profile->total != stepping->traced) {
		strvec_pushf(
			&profile->notes,
			"On %s, %.0f instructions were stepped but the guest's clock counted %.0f. The row " ROW_NOT_STEPPED
			" holds the rest.",
			profile->kernel, profile->total, stepping->traced);
		breakdown_add_other(profile, ROW_NOT_STEPPED, stepping->traced - profile->total);
	}
	if (!stepping->steady || stepping->traced != stepping->measured)
		strvec_pushf(
			&profile->notes,
			"On %s this case varies from call to call. Its median is %.0f, and the call shown took %.0f.",
			profile->kernel, stepping->measured, stepping->traced);
}

int stepping_profile(const struct testbed *testbed, struct plan *plan, bool lines,
		     struct breakdown *profile, struct error *err)
{
	const struct kernel *kernel = &testbed->kernel;
	struct stepping stepping = { 0 };
	int result = kernel->vmlinux ? symbols_load(&stepping.symbols, kernel->vmlinux, err) : 0;

	profile->unit = "insns";
	profile->stepped = true;
	stepping.ask_names = !stepping.symbols.count;
	if (!result)
		result = visit_guest(testbed, plan, &stepping, err);
	if (!result)
		breakdown_drop_faults(&stepping.trace, &stepping.symbols);
	if (!result && lines)
		result = lines_add_trace(profile, kernel, &stepping.trace, &stepping.symbols, err);
	if (!result) {
		breakdown_add_trace(profile, &stepping.trace, &stepping.symbols);
		reconcile(&stepping, profile);
	}
	addresses_free(&stepping.trace);
	symbols_free(&stepping.symbols);
	return result;
}
