/* The floors under every other figure: the window alone, and the cheapest system call. */
#include "microbench/bench.h"

#include <sys/syscall.h>
#include <unistd.h>

static void floor_list(struct catalog *catalog)
{
	catalog_add(catalog, SUITE_QUICK, "%s", catalog->bench);
}

static int empty_sample(struct trial *trial, double *value, struct error *err)
{
	*value = window_calls(&trial->timer, NULL, 0);
	return 0;
}

static int syscall_setup(struct trial *trial, struct error *err)
{
	*(struct call *)trial->state = (struct call){ SYS_getppid, .expected = getppid() };
	return 0;
}

static int syscall_sample(struct trial *trial, double *value, struct error *err)
{
	*value = window_calls(&trial->timer, trial->state, 1);
	return calls_check(trial->state, 1, err);
}

static const struct bench_info empty_info = {
	.name = "empty",
	.about = "The timed window with nothing in it.",
	.rank = 120,
};

static const struct bench empty_bench = {
	.info = &empty_info,
	.list = floor_list,
	.sample = empty_sample,
};
BENCH(empty_bench, empty_info);

static const struct bench_info syscall_info = {
	.name = "syscall",
	.about = "A getppid: the floor under any system call.",
	.rank = 110,
	.calls = { .fixed = 1 },
};

static const struct bench syscall_bench = {
	.info = &syscall_info,
	.state_size = sizeof(struct call),
	.list = floor_list,
	.setup = syscall_setup,
	.sample = syscall_sample,
};
BENCH(syscall_bench, syscall_info);
