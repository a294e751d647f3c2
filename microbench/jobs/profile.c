/*
 * Samples the loop of the plan's one case. It sends:
 *
 *	sampled EVENT SCOPE PASSES SAMPLES LOST SPENT
 *	stack PERIOD HEX...	one sample, innermost frame first
 *	symbol HEX NAME		as in kallsyms.h
 *
 * EVENT is "cycles" or "cpu-clock", and SCOPE "cpu" or "task". SPENT is what the event would have
 * counted had nothing stopped it.
 */
#include "common/events/open.h"
#include "common/io.h"
#include "common/shared.h"
#include "microbench/chain.h"
#include "microbench/driver.h"
#include "microbench/emit.h"
#include "microbench/job.h"
#include "microbench/kallsyms.h"
#include "microbench/open_thread.h"
#include "microbench/sampling/ring.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

/* A prime, so that it keeps step with no timer. */
#define FREQUENCY_HZ 3989
#define SAMPLE_TYPE (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN)
#define LOOP_SECONDS 2.0
/* On the exact target, a second is a billion emulated instructions. */
#define EMULATED_LOOP_SECONDS 0.05
/* Short enough for the ring to hold its samples. */
#define BURST_SECONDS 0.02
#define PASSES_PER_CLOCK_READ 16
#define WARMUPS 3
/* Two million instructions, in which the event's rate is taken. */
#define SPIN_TURNS 32768
#define WORDS_MAX (4 << 20)

/* Shared with the round's process. */
static struct sampled {
	bool pmu;
	bool cpu_wide;
	uint32_t pid;
	uint64_t passes;
	uint64_t samples;
	uint64_t lost;
	double spent;
	size_t word_count;
	uint64_t words[WORDS_MAX]; /* for each sample: its period, its depth and its frames */
} * shared;

static void keep_sample(const struct ring *ring, const struct ring_sample *sample)
{
	uint64_t *words = shared->words + shared->word_count;
	uint64_t *frames = words + 2;
	size_t depth = 0;

	if (sample->pid != shared->pid)
		return;
	if (shared->word_count + 3 + sample->depth > WORDS_MAX) {
		shared->lost++;
		return;
	}
	for (size_t i = 0; i < sample->depth; i++) {
		uint64_t entry = ring_chain_entry(ring, sample, i);

		/* A return address can lie just past the end of its function. */
		if (entry < PERF_CONTEXT_MAX)
			frames[depth++] = entry - 1;
	}
	frames[0] = sample->ip;
	words[0] = sample->period;
	words[1] = MAX(depth, 1);
	shared->word_count += 2 + words[1];
	shared->samples++;
}

static struct event sampling_event(const struct machine *machine, bool pmu)
{
	long rate_limit_hz = event_access_read(NULL, NULL).max_sample_rate_hz;
	struct event event = {
		.name = "the profiler's event",
		.attr = {
			.size = sizeof(event.attr),
			.type = pmu ? PERF_TYPE_HARDWARE : PERF_TYPE_SOFTWARE,
			.config = pmu ? PERF_COUNT_HW_CPU_CYCLES : PERF_COUNT_SW_CPU_CLOCK,
			.freq = 1,
			.sample_freq = (uint64_t)MIN(FREQUENCY_HZ, rate_limit_hz ? rate_limit_hz : FREQUENCY_HZ),
			.sample_type = SAMPLE_TYPE,
			.disabled = 1,
			.exclude_callchain_user = 1,
		},
	};

	event_aim(&event.attr, machine->pmu_type);
	return event;
}

/* CPU-wide if allowed, since an event on the task would be a bystander to the case's own. */
static int open_sampler(const struct machine *machine, struct error *err)
{
	struct event event;
	int fd = -1;

	for (int choice = 0; choice < 4 && fd < 0; choice++) {
		shared->pmu = choice < 2;
		shared->cpu_wide = !(choice % 2);
		event = sampling_event(machine, shared->pmu);
		fd = event_open_in_thread(&event.attr, shared->cpu_wide ? -1 : gettid(),
					  shared->cpu_wide ? machine->cpu : -1);
	}
	return fd < 0 ? event_explain(&event, -fd, 0, 0, err) : fd;
}

/* A case may have laid out the descriptors that its @events will get: the lowest that are free. */
static int open_sampler_aside(const struct machine *machine, size_t events, struct error *err)
{
	AUTO_FREE int *held = xcalloc(events + 1, sizeof(*held));
	int fd;

	for (size_t i = 0; i < events; i++)
		held[i] = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
	fd = open_sampler(machine, err);
	for (size_t i = 0; i < events; i++)
		close(held[i]);
	return fd;
}

static double cpu_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
	return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* What the event counts in a second in which nothing disables the PMU. Its samples are dropped. */
static int take_rate(struct ring *ring, int fd, double *rate, struct error *err)
{
	struct tally dropped = { 0 };
	uint64_t before, after;
	double started;

	if (ioctl(fd, PERF_EVENT_IOC_ENABLE, 0) || read(fd, &before, sizeof(before)) < 0)
		return error_errno(err, "cannot start sampling");
	started = io_now_seconds();
	chain_run(SPIN_TURNS);
	if (read(fd, &after, sizeof(after)) < 0)
		return error_errno(err, "cannot read the profiler's event");
	*rate = (double)(after - before) / (io_now_seconds() - started);
	ring->on_sample = NULL;
	if (ioctl(fd, PERF_EVENT_IOC_DISABLE, 0))
		return error_errno(err, "cannot stop sampling");
	return ring_drain(ring, &dropped, err);
}

static int make_passes(const struct bench *bench, struct trial *trial, int count, struct error *err)
{
	double value;

	while (count--) {
		if (bench->sample(trial, &value, err))
			return -1;
	}
	return 0;
}

static int burst(const struct bench *bench, struct trial *trial, int fd, double rate,
		 struct error *err)
{
	int batch = trial->fixed_samples ? 1 : PASSES_PER_CLOCK_READ;
	double deadline = io_now_seconds() + BURST_SECONDS;
	double started = cpu_seconds();

	if (ioctl(fd, PERF_EVENT_IOC_ENABLE, 0))
		return error_errno(err, "cannot start sampling");
	do {
		if (make_passes(bench, trial, batch, err))
			return -1;
		shared->passes += (uint64_t)batch;
	} while (io_now_seconds() < deadline);
	shared->spent += rate * (cpu_seconds() - started);
	if (ioctl(fd, PERF_EVENT_IOC_DISABLE, 0))
		return error_errno(err, "cannot stop sampling");
	return 0;
}

static int loop(const struct bench *bench, struct trial *trial, int fd, struct error *err)
{
	bool emulated = trial->timer.kind == CLOCK_KIND_INSNS;
	double deadline = io_now_seconds() + (emulated ? EMULATED_LOOP_SECONDS : LOOP_SECONDS);
	struct tally tally = { 0 };
	struct ring ring;
	bool failed;

	if (ring_map(&ring, fd, SAMPLE_TYPE, err))
		return -1;
	do {
		double rate = 0;

		failed = take_rate(&ring, fd, &rate, err) || burst(bench, trial, fd, rate, err);
		ring.on_sample = keep_sample;
		failed = failed || ring_drain(&ring, &tally, err);
	} while (!failed && io_now_seconds() < deadline);
	shared->lost += tally.lost;
	ring_unmap(&ring);
	return failed ? -1 : 0;
}

static int sample_loop(const struct bench *bench, struct trial *trial, struct samples *samples,
		       struct error *err)
{
	int result;
	int fd;

	if (trial->cold)
		return error_skip(
			err,
			"a cold case has no loop to sample; give a kernel image to have it counted");
	shared->pid = (uint32_t)getpid();
	if (make_passes(bench, trial, WARMUPS, err))
		return -1;
	fd = open_sampler_aside(trial->machine, trial->id.n, err);
	if (fd < 0)
		return -1;
	result = loop(bench, trial, fd, err);
	close(fd);
	return result;
}

static void emit_totals(void)
{
	struct strvec record = { 0 };

	strvec_pushl(&record, "sampled", shared->pmu ? "cycles" : "cpu-clock",
		     shared->cpu_wide ? "cpu" : "task", NULL);
	strvec_pushf(&record, "%" PRIu64, shared->passes);
	strvec_pushf(&record, "%" PRIu64, shared->samples);
	strvec_pushf(&record, "%" PRIu64, shared->lost);
	strvec_pushf(&record, "%.0f", shared->spent);
	emit(strvec_argv(&record));
	strvec_free(&record);
}

static void emit_stack(const uint64_t *words, struct addresses *seen)
{
	struct strvec record = { 0 };

	strvec_push(&record, "stack");
	strvec_pushf(&record, "%" PRIu64, words[0]);
	for (size_t i = 0; i < words[1]; i++) {
		strvec_pushf(&record, "%" PRIx64, words[2 + i]);
		addresses_push(seen, words[2 + i]);
	}
	emit(strvec_argv(&record));
	strvec_free(&record);
}

static int report(struct error *err)
{
	struct addresses wanted = { 0 };
	struct addresses seen = { 0 };
	int result;

	emit_totals();
	for (size_t at = 0; at < shared->word_count; at += 2 + shared->words[at + 1])
		emit_stack(shared->words + at, &seen);
	addresses_add_kernel(&wanted, &seen);
	result = kallsyms_emit(&wanted, err);
	addresses_free(&seen);
	addresses_free(&wanted);
	return result;
}

static int profile_case(struct driver *driver, const char *name, struct error *err)
{
	const struct outcome *outcome = driver_round(driver, name, sample_loop);

	return outcome->failed ? error_set(err, "%s", outcome->err.text) : report(err);
}

static int profile(const struct plan *plan, struct error *err)
{
	int result;

	shared = shared_map(sizeof(*shared), err);
	if (!shared)
		return -1;
	result = driver_run_one(plan, profile_case, err);
	shared_unmap(shared, sizeof(*shared));
	return result;
}

static const struct job profile_job = { "profile", profile };
JOB(profile_job);
