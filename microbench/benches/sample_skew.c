/* How far a profile is from the truth when two phases fault equally often, at different rates. */
#include "microbench/chain.h"
#include "microbench/sampling/source.h"

#include <math.h>
#include <sys/ioctl.h>

#define PHASE_FAULTS 16384
#define FAULTS_PER_DRAIN 256
/* After each fault of the slow phase: several times the fault's own cost. */
#define PAUSE_TURNS 300
#define TRUE_SHARE_PCT 50

static void skew_list(struct catalog *catalog)
{
	catalog_add(catalog, SUITE_ALL, "sample_skew/sw/1/solo/4khz-counted");
	catalog_add(catalog, SUITE_ALL, "sample_skew/sw/1/solo/4khz-weighted");
	catalog_add(catalog, SUITE_ALL, "sample_skew/sw/1/solo/period100-counted");
}

static int skew_setup(struct trial *trial, struct error *err)
{
	struct source *source = trial->state;

	trial->fixed_samples = 1;
	if (source_open(source, trial, err) || source_map(source, err))
		return -1;
	return source_ioctl(source, PERF_EVENT_IOC_ENABLE, 0, err);
}

/* Gives the profile's total after the phase, in samples or in their periods. */
static int run_phase(struct trial *trial, uint64_t pause_turns, double *total, struct error *err)
{
	struct source *source = trial->state;

	for (size_t i = 1; i <= PHASE_FAULTS; i++) {
		work_step(&source->work);
		chain_run(pause_turns);
		if (!(i % FAULTS_PER_DRAIN) && source_drain(source, err))
			return -1;
	}
	*total = (double)(trial_has(trial, "weighted") ? source->tally.weight :
							 source->tally.samples);
	return 0;
}

static int skew_sample(struct trial *trial, double *value, struct error *err)
{
	double slow, both, share_pct;

	/* Started on fast faults, the kernel's first guess at a period can outlast the workload. */
	if (run_phase(trial, PAUSE_TURNS, &slow, err) || run_phase(trial, 1, &both, err))
		return -1;
	if (both == 0)
		return error_set(err, "the profile is empty");
	share_pct = 100 * (both - slow) / both;
	trial_note(trial, "the fast phase got %.1f%%", share_pct);
	*value = fabs(share_pct - TRUE_SHARE_PCT);
	return 0;
}

static int skew_verify(struct trial *trial, struct error *err)
{
	struct source_reading reading;

	if (source_verify(trial->state, trial, err) || source_read(trial->state, &reading, err))
		return -1;
	if (fabs((double)reading.count / (2 * PHASE_FAULTS) - 1) > 0.01)
		return error_set(err, "the event counted %.0f where the workload has %d faults",
				 (double)reading.count, 2 * PHASE_FAULTS);
	return 0;
}

static void skew_teardown(struct trial *trial)
{
	source_close(trial->state);
}

static const struct bench_variant skew_variants[] = {
	{ "periodN", "The event has a fixed period." },
	{ "Nkhz", "The event is in frequency mode." },
	{ "counted", "The profile counts samples." },
	{ "weighted", "The profile weighs each sample by its period." },
	{ 0 },
};

static const struct bench_info skew_info = {
	.name = "sample_skew",
	.about =
		"How far a profile of a slow and a fast phase, with equally many events, is from even.",
	.rank = 160,
	.unit = "error_pct",
	.variants = skew_variants,
};

static const struct bench skew_bench = {
	.info = &skew_info,
	.state_size = sizeof(struct source),
	.meets_timers = true,
	.list = skew_list,
	.setup = skew_setup,
	.sample = skew_sample,
	.verify = skew_verify,
	.teardown = skew_teardown,
};
BENCH(skew_bench, skew_info);
