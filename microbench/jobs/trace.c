/* Marks one steady-state sample of a case, for a debugger to step through. */
#include "microbench/jobs/trace.h"

#include "common/shared.h"
#include "microbench/allocator.h"
#include "microbench/driver.h"
#include "microbench/emit.h"
#include "microbench/job.h"
#include "microbench/kallsyms.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A steady value is most of the samples, so this many misses in a row are rare. */
#define ATTEMPTS 12

/* Shared with the round's process. */
static struct findings {
	double measured;
	double traced;
	bool steady;
	bool stuck; /* on another steady value, as the scheduler's state can make it */
	int attempts;
} * shared;

/* The comments in the assembly differ, so that the compiler cannot merge the marks. */
static __attribute__((noinline)) void mark_begin(uintptr_t argument)
{
	__asm__ volatile("/* begin */" : : "r"(argument) : "memory");
}

static __attribute__((noinline)) void mark_end(uintptr_t argument)
{
	__asm__ volatile("/* end */" : : "r"(argument) : "memory");
}

static __attribute__((noinline)) void mark_symbols(uintptr_t argument)
{
	__asm__ volatile("/* symbols */" : : "r"(argument) : "memory");
}

/* Called through this table, so that no call goes to a specialised copy. */
static void (*volatile marks[TRACE_MARK_COUNT])(uintptr_t argument)
	__attribute__((used, section(TRACE_MARKS_SECTION))) = {
		[TRACE_MARK_BEGIN] = mark_begin,
		[TRACE_MARK_END] = mark_end,
		[TRACE_MARK_SYMBOLS] = mark_symbols,
	};

static void note_figure(struct samples *samples)
{
	struct result result = { 0 };
	struct strbuf note = { 0 };

	sampler_summarize(samples, &result, &note);
	strbuf_free(&note);
	shared->measured = result.figures.median;
	shared->steady = result.status == STATUS_OK;
}

static bool wants_another(void)
{
	if (!shared->attempts)
		return true;
	return shared->steady && shared->traced != shared->measured && !shared->stuck &&
	       shared->attempts < ATTEMPTS;
}

static int marked_sample(const struct bench *bench, struct trial *trial, struct error *err)
{
	double value = 0;
	int result;

	allocator_prepare(bench, trial);
	marks[TRACE_MARK_BEGIN]((uintptr_t)shared->measured);
	result = bench->sample(trial, &value, err);
	shared->stuck = shared->attempts && value == shared->traced;
	shared->traced = value;
	shared->attempts++;
	marks[TRACE_MARK_END](!result && wants_another() && !trial->cold && !bench->needs_keepers);
	return result;
}

static int trace_warm(const struct bench *bench, struct trial *trial, struct samples *samples,
		      struct error *err)
{
	if (trial->fixed_samples ||
	    strcmp(bench_unit(bench, &trial->id, &trial->timer), "insns") != 0)
		return error_skip(
			err,
			"it is not one call counted in instructions, so there is nothing to step");
	if (sampler_run(bench, trial, samples, err))
		return -1;
	note_figure(samples);
	while (wants_another()) {
		if (marked_sample(bench, trial, err))
			return -1;
	}
	return 0;
}

/* It adds no sample, so the driver runs it once. */
static int trace_cold(const struct bench *bench, struct trial *trial, struct samples *samples,
		      struct error *err)
{
	sampler_prepare_cold(trial);
	return marked_sample(bench, trial, err);
}

static const struct outcome *trace_case(struct driver *driver, const char *name)
{
	struct case_id id;

	if (!case_parse(name, &id) || strcmp(id.variant, "cold") != 0)
		return driver_round(driver, name, trace_warm);
	if (!driver_round(driver, name, sampler_run)->failed)
		note_figure(&driver->outcome->samples);
	while (!driver->outcome->failed && wants_another())
		driver_round(driver, name, trace_cold);
	return driver->outcome;
}

static int report(struct error *err)
{
	const size_t size = (1 + TRACE_ADDRESSES_MAX) * sizeof(uint64_t);
	uint64_t *words = xcalloc(1, size);
	struct strvec record = { 0 };
	int result;

	strvec_push(&record, "traced");
	strvec_pushf(&record, "%.12g", shared->measured);
	strvec_pushf(&record, "%.12g", shared->traced);
	strvec_pushf(&record, "%d", shared->steady);
	emit(strvec_argv(&record));
	strvec_free(&record);

	/* A debugger cannot write to a page that was never touched. */
	explicit_bzero(words, size);
	marks[TRACE_MARK_SYMBOLS]((uintptr_t)words);
	result = kallsyms_emit(&(struct addresses){ words + 1, words[0] }, err);
	free(words);
	return result;
}

static int trace_and_report(struct driver *driver, const char *name, struct error *err)
{
	const struct outcome *outcome = trace_case(driver, name);

	return outcome->failed ? error_set(err, "%s", outcome->err.text) : report(err);
}

static int trace(const struct plan *plan, struct error *err)
{
	int result;

	shared = shared_map(sizeof(*shared), err);
	if (!shared)
		return -1;
	result = driver_run_one(plan, trace_and_report, err);
	shared_unmap(shared, sizeof(*shared));
	return result;
}

static const struct job trace_job = { "trace", trace };
JOB(trace_job);
