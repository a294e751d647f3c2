/* clock_gettime through the vDSO, and through the system call. */
#include "microbench/bench.h"
#include "microbench/vdso.h"

#include <sys/syscall.h>

static const struct {
	const char *variant;
	clockid_t id;
} clocks[] = {
	{ "monotonic", CLOCK_MONOTONIC },      { "realtime", CLOCK_REALTIME },
	{ "raw", CLOCK_MONOTONIC_RAW },	       { "coarse", CLOCK_MONOTONIC_COARSE },
	{ "thread", CLOCK_THREAD_CPUTIME_ID }, { "syscall", CLOCK_MONOTONIC },
};

struct clock_state {
	clockid_t id;
	bool direct;
	struct timespec before;
	struct timespec now;
	struct call call;
};

static void clock_list(struct catalog *catalog)
{
	for (size_t i = 0; i < ARRAY_SIZE(clocks); i++)
		catalog_add(catalog, SUITE_QUICK, "clock_gettime/%s", clocks[i].variant);
}

static int clock_setup(struct trial *trial, struct error *err)
{
	struct clock_state *state = trial->state;
	size_t i = 0;

	while (i < ARRAY_SIZE(clocks) && !trial_has(trial, clocks[i].variant))
		i++;
	if (i == ARRAY_SIZE(clocks))
		return error_set(err, "there is no such clock");
	state->id = clocks[i].id;
	state->direct = trial_has(trial, "syscall");
	state->call = (struct call){ SYS_clock_gettime, { state->id, (long)&state->now } };
	if (!state->direct && !vdso_find())
		return error_skip(err, "this kernel has no vDSO");
	if (clock_gettime(state->id, &state->before))
		return error_skip(err, "this kernel lacks the clock; it needs CONFIG_POSIX_TIMERS");
	return 0;
}

static int clock_sample(struct trial *trial, double *value, struct error *err)
{
	struct clock_state *state = trial->state;
	int (*get)(clockid_t, struct timespec *) = vdso_clock_gettime;
	clockid_t id = state->id;
	int result;

	if (state->direct) {
		*value = window_calls(&trial->timer, &state->call, 1);
	} else {
		*value = WINDOW(&trial->timer, result = get(id, &state->now));
		state->call.result = result;
	}
	return calls_check(&state->call, 1, err);
}

static bool is_before(const struct timespec *a, const struct timespec *b)
{
	return a->tv_sec != b->tv_sec ? a->tv_sec < b->tv_sec : a->tv_nsec < b->tv_nsec;
}

static int clock_verify(struct trial *trial, struct error *err)
{
	struct clock_state *state = trial->state;
	struct timespec after;

	clock_gettime(state->id, &after);
	if (is_before(&state->now, &state->before) || is_before(&after, &state->now))
		return error_set(err, "the time read lies outside the round; was the clock set?");
	return 0;
}

static const struct bench_variant clock_variants[] = {
	{ "monotonic", "It reads CLOCK_MONOTONIC through the vDSO." },
	{ "realtime", "It reads CLOCK_REALTIME through the vDSO." },
	{ "raw", "It reads CLOCK_MONOTONIC_RAW through the vDSO." },
	{ "coarse", "It reads CLOCK_MONOTONIC_COARSE through the vDSO." },
	{ "thread", "It reads the CPU time of the thread, for which the vDSO asks the kernel.",
	  .calls = 1 },
	{ "syscall", "It reads CLOCK_MONOTONIC through the system call.", .calls = 1 },
	{ 0 },
};

static const struct bench_info clock_info = {
	.name = "clock_gettime",
	.about = "One call of clock_gettime.",
	.rank = 100,
	.variants = clock_variants,
};

static const struct bench clock_bench = {
	.info = &clock_info,
	.state_size = sizeof(struct clock_state),
	.schedules = true,
	.list = clock_list,
	.setup = clock_setup,
	.sample = clock_sample,
	.verify = clock_verify,
};
BENCH(clock_bench, clock_info);
