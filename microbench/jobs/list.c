/* Sends "case NAME SUITE" for every case of every benchmark. */
#include "microbench/bench.h"
#include "microbench/job.h"

static int list_cases(const struct plan *plan, struct error *err)
{
	bench_list_all(&(struct catalog){ .plan = plan });
	return 0;
}

static const struct job list_job = { "list", list_cases };
JOB(list_job);
