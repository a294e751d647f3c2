/* Settings can mislead, as under a seccomp filter, so these checks ask the kernel. */
#include "common/events/open.h"
#include "common/events/spec.h"
#include "harness/doctor/doctor.h"

#include <sched.h>
#include <string.h>
#include <unistd.h>

struct trial {
	const char *topic;
	const char *spec;
	bool cpu_wide;
};

static const struct trial trials[] = {
	{ "software", "page-faults:u" },	 { "hardware", "cycles:u" },
	{ "in the kernel", "page-faults:k" },	 { "CPU-wide", "cpu-clock", true },
	{ "tracepoints", "sched:sched_switch" },
};

static int try_open(const struct trial *trial, struct error *err)
{
	pid_t pid = trial->cpu_wide ? -1 : 0;
	struct event_list list = { 0 };
	int fd;

	if (spec_parse(trial->spec, NULL, &list, err))
		return -1;
	list.events->attr.disabled = 1;
	fd = event_open(&list.events->attr, pid, trial->cpu_wide ? sched_getcpu() : -1, -1, 0);
	if (fd < 0)
		event_explain(list.events, -fd, pid, 0, err);
	else
		close(fd);
	event_list_free(&list);
	return fd < 0 ? -1 : 0;
}

/* Each message from above is one line of "context: cause; remedy". */
static void add_failure(const struct trial *trial, char *message, struct findings *findings)
{
	char *cause, *remedy;

	*strchrnul(message, '\n') = '\0';
	cause = strstr(message, ": ");
	remedy = strstr(message, "; ");
	if (remedy)
		*remedy = '\0';
	findings_add(findings, trial->topic, GRADE_LACK, "%s", cause ? cause + 2 : message);
	if (remedy)
		findings_remedy(findings, "%s", remedy + 2);
}

void doctor_check_events(struct findings *findings)
{
	struct error err;

	for (size_t i = 0; i < ARRAY_SIZE(trials); i++) {
		if (try_open(&trials[i], &err))
			add_failure(&trials[i], err.text, findings);
		else
			findings_add(findings, trials[i].topic, GRADE_OK, "%s opens",
				     trials[i].spec);
	}
}
