/* Warm-up, how many samples a round takes, and which figure stands for them. */
#ifndef MICROBENCH_SAMPLER_H
#define MICROBENCH_SAMPLER_H

#include "common/result.h"
#include "microbench/bench.h"
#include "microbench/block.h"

#define SAMPLES_MAX 100000

/* An exact figure is steady once so many samples agree, and they are more than @share of all. */
struct agreement {
	size_t samples;
	double share; /* at least a half */
	double wander; /* the share of their value by which they may differ */
};

/* What a round's process hands back, in memory that it shares with the first process. */
struct samples {
	size_t count;
	bool steady; /* they count instructions, so one value should dominate */
	struct agreement agreement; /* then, what that takes */
	struct blocks blocks; /* none in an exact run, or with fixed_samples */
	double values[SAMPLES_MAX];
};

/* Takes the samples of a trial that is set up, and appends them. */
int sampler_run(const struct bench *bench, struct trial *trial, struct samples *samples,
		struct error *err);
/* A few blocks more for a timed case that has had a round, which proved it. */
int sampler_run_brief(const struct bench *bench, struct trial *trial, struct samples *samples,
		      struct error *err);
/* What sampler_run() does before a cold sample. */
void sampler_prepare_cold(struct trial *trial);
/* Whether a cold case, which takes one sample per process, needs another process. */
bool sampler_wants_cold(const struct samples *samples);
/* Sorts the samples, and sets the status, count and figures. Adds to @note if unstable. */
void sampler_summarize(struct samples *samples, struct result *result, struct strbuf *note);

#endif
