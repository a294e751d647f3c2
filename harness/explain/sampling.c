/* A profile from sampling a case's loop on a running kernel. */
#include "common/text.h"
#include "harness/explain/methods.h"

#include <stdlib.h>

struct sample {
	double weight;
	struct addresses chain;
};

struct sampling {
	struct sample *samples;
	size_t count;
	struct symbols symbols;
	bool pmu;
	bool cpu_wide;
	uint64_t passes;
	uint64_t taken;
	uint64_t lost;
};

static void take_stack(struct sampling *sampling, const struct strvec *record)
{
	struct sample *sample = ARRAY_PUSH(sampling->samples, sampling->count);

	sample->weight = strtod(record->items[1], NULL);
	for (size_t i = 2; i < record->count; i++)
		addresses_push(&sample->chain, strtoull(record->items[i], NULL, 16));
}

static int take_record(void *context, const struct strvec *record, struct error *err)
{
	struct sampling *sampling = context;
	char *const *field = record->items;

	symbols_take_record(&sampling->symbols, record);
	if (record->count > 2 && text_equal(field[0], "stack"))
		take_stack(sampling, record);
	if (record_is(record, "sampled", 5)) {
		sampling->pmu = text_equal(field[1], "cycles");
		sampling->cpu_wide = text_equal(field[2], "cpu");
		text_to_u64(field[3], &sampling->passes);
		text_to_u64(field[4], &sampling->taken);
		text_to_u64(field[5], &sampling->lost);
	}
	return 0;
}

static void add_notes(const struct sampling *sampling, struct breakdown *profile)
{
	strvec_pushf(
		&profile->notes,
		"On %s, %s gave %llu samples over %llu passes of the case's loop, each weighted by its period. A pass is the timed call and whatever undoes it, such as the enable before a disable.",
		profile->kernel, sampling->pmu ? "the PMU" : "cpu-clock",
		(unsigned long long)sampling->taken, (unsigned long long)sampling->passes);
	if (!sampling->pmu)
		strvec_push(
			&profile->notes,
			"There is no PMU to sample with, and to cpu-clock, code that runs with interrupts off is invisible: its time shows in the function that turns them on again. Much of perf_event is such code. Give the kernel's image to have every instruction counted.");
	if (!sampling->cpu_wide)
		strvec_push(
			&profile->notes,
			"CPU-wide sampling is not allowed here, so the sampling event shares the task's context with the case's events and adds to their cost.");
	if (sampling->lost)
		strvec_pushf(&profile->notes, "On %s, %llu more samples were lost.",
			     profile->kernel, (unsigned long long)sampling->lost);
}

int sampling_profile(const struct testbed *testbed, struct plan *plan, struct breakdown *profile,
		     struct error *err)
{
	struct sampling sampling = { 0 };
	struct stream stream = { .on_record = take_record, .context = &sampling };
	int result;

	dict_set(&plan->settings, PLAN_JOB, "profile");
	result = testbed_run_plan(testbed, plan, &stream, err);
	if (!result && (!sampling.passes || !sampling.count))
		result = error_set(err, "no samples arrived; \"perfcost doctor\" may say why");
	for (size_t i = 0; i < sampling.count; i++) {
		struct sample *sample = &sampling.samples[i];

		if (!result)
			breakdown_add_sample(profile, &sample->chain,
					     sample->weight / (double)sampling.passes,
					     &sampling.symbols);
		addresses_free(&sample->chain);
	}
	profile->unit = sampling.pmu ? "cycles" : "ns";
	add_notes(&sampling, profile);
	free(sampling.samples);
	symbols_free(&sampling.symbols);
	stream_free(&stream);
	return result;
}
