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

static const struct bench empty_bench = {
	.name = "empty",
	.list = floor_list,
	.sample = empty_sample,
};
BENCH(empty_bench);

static const struct bench syscall_bench = {
	.name = "syscall",
	.state_size = sizeof(struct call),
	.list = floor_list,
	.setup = syscall_setup,
	.sample = syscall_sample,
};
BENCH(syscall_bench);
