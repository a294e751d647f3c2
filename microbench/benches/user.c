/* The cases of a user's program. It times its own windows, when the sampler asks for one. */
#include "microbench/bench.h"
#include "microbench/block.h"
#include "microbench/program.h"
#include "microbench/program_cases.h"

/* Asking takes two context switches, and the turns before the timed one undo what they cool. */
#define TIMED_TURNS 4

static void user_list(struct catalog *catalog)
{
}

static int user_setup(struct trial *trial, struct error *err)
{
	const struct plan *plan = trial->machine->plan;
	long owner = program_cases_owner(plan, trial->id.variant);

	if (owner < 0)
		return error_set(err, "no program has this case; give --program PATH");
	if (!timer_uses_ticks(&trial->timer))
		return error_skip(err, "a program times its windows in ticks; drop --clock");
	trial->may_fault = true;
	return program_open(trial->state, plan, (size_t)owner, trial->id.variant, err);
}

static int user_sample(struct trial *trial, double *value, struct error *err)
{
	uint32_t turns = trial->cold || trial->timer.kind == CLOCK_KIND_INSNS ? 1 : TIMED_TURNS;
	long sleeps = blocks_sleeps();
	struct program_sample sample;

	if (program_sample(trial->state, turns, &sample, err))
		return -1;
	blocks_correct_sleeps(sleeps + (long)(sample.sleeps / turns));
	*value = timer_scale(&trial->timer, sample.ticks);
	return 0;
}

static int user_verify(struct trial *trial, struct error *err)
{
	return program_finish(trial->state, err);
}

static void user_teardown(struct trial *trial)
{
	program_close(trial->state);
}

static const struct bench_info user_info = {
	.name = PROGRAM_BENCH,
	.about = "What a program of the user's has put in PERFCOST_TIME.",
	.rank = 1,
};

static const struct bench user_bench = {
	.info = &user_info,
	.state_size = sizeof(struct program),
	.list = user_list,
	.setup = user_setup,
	.sample = user_sample,
	.verify = user_verify,
	.teardown = user_teardown,
};
BENCH(user_bench, user_info);
