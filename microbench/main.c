/* Reads a plan on stdin, does its job and writes records on stdout. */
#include "common/io.h"
#include "microbench/affinity.h"
#include "microbench/emit.h"
#include "microbench/init.h"
#include "microbench/job.h"
#include "microbench/program_cases.h"

#include <string.h>
#include <unistd.h>

REGISTRY_DECLARE(jobs);

static int run_job(const struct plan *plan, struct error *err)
{
	const char *name = dict_get_or(&plan->settings, PLAN_JOB, "measure");

	for (size_t i = 0; i < REGISTRY_COUNT(jobs); i++) {
		const struct job *job = REGISTRY_AT(jobs, i);

		if (!strcmp(job->name, name))
			return job->run(plan, err);
	}
	return error_set(err, "this microbench has no job \"%s\"; build it and perfcost together",
			 name);
}

static int serve(struct error *err)
{
	struct strbuf text = { 0 };
	struct plan plan = { 0 };
	int result;

	emit(RECORD("hello", RECORD_PROTOCOL));
	if (io_read_all(STDIN_FILENO, &text, PLAN_SIZE_MAX))
		result = error_errno(err, "cannot read the plan");
	else
		result = plan_parse(&plan, strbuf_text(&text), err);
	strbuf_free(&text);
	if (!result && dict_get(&plan.settings, PLAN_CPU))
		result = affinity_bind((int)plan_number(&plan, PLAN_CPU, 0), err);
	if (!result)
		result = program_cases_expand(&plan, err) || run_job(&plan, err);
	plan_free(&plan);
	return result;
}

int main(int argc, char **argv)
{
	bool is_init = getpid() == 1;
	struct error err;
	int result = is_init ? init_start(&err) : 0;

	if (is_init && !result)
		init_report_unclaimed(argv + 1);
	if (!result)
		result = serve(&err);
	if (result)
		emit(RECORD("fatal", err.text));
	else
		emit_end();
	if (is_init)
		init_finish();
	return result ? 2 : 0;
}
