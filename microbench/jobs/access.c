/* Opens each event of the plan once; see common/access.h. */
#include "common/access.h"

#include "common/events/open.h"
#include "microbench/emit.h"
#include "microbench/job.h"
#include "microbench/machine.h"

#include <unistd.h>

static int try_open(const struct machine *machine, const struct plan_step *step, struct error *err)
{
	CLEANUP(event_list_free) struct event_list list = { 0 };
	pid_t pid = step->round == ACCESS_CPU ? -1 : 0;
	int fd;

	if (spec_parse(step->name, NULL, &list, err))
		return -1;
	machine_adapt(machine, list.events);
	list.events->attr.disabled = 1;
	fd = event_open(&list.events->attr, pid, pid ? machine->cpu : -1, -1, 0);
	if (fd < 0)
		return event_explain(list.events, -fd, pid, 0, err);
	close(fd);
	return 0;
}

static int run_access(const struct plan *plan, struct error *err)
{
	const struct event_access access = event_access_read(NULL, NULL);
	CLEANUP(machine_close) struct machine machine = { 0 };

	if (machine_open(&machine, plan, err))
		return -1;
	emit(RECORD("capabilities", access.perfmon ? "1" : "0", access.sys_admin ? "1" : "0"));
	for (size_t i = 0; i < plan->step_count; i++) {
		if (try_open(&machine, &plan->steps[i], err))
			emit(RECORD("refused", err->text));
		else
			emit(RECORD("opened"));
	}
	return 0;
}

static const struct job access_job = { JOB_ACCESS, run_access };
JOB(access_job);
