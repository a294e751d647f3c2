/* Counts generic events under workloads with known answers; see common/counting.h. */
#include "common/counting.h"
#include "common/events/generic.h"
#include "microbench/counting/load.h"
#include "microbench/counting/meter.h"
#include "microbench/emit.h"
#include "microbench/job.h"
#include "microbench/machine.h"

#include <stdio.h>
#include <string.h>

static int count_load(const struct meter *meter, const char *name, size_t multiple,
		      struct arenas *arenas, struct error *err)
{
	const struct load *load = load_prepare(name, arenas, err);
	char count[32], operations[32];
	double counts[METER_EVENTS_MAX];

	if (!load || meter_toggle(meter, true, err))
		return -1;
	load_run(load, arenas, multiple);
	if (meter_toggle(meter, false, err) || meter_read(meter, counts, err))
		return -1;
	snprintf(count, sizeof(count), "%.0f", counts[0]);
	snprintf(operations, sizeof(operations), "%zu", load->operations * multiple);
	emit(RECORD("counted", count, operations));
	return 0;
}

static int survey_step(const struct plan_step *step, struct arenas *arenas, struct error *err)
{
	struct event event = {
		.attr = { .size = sizeof(event.attr), .exclude_kernel = 1, .exclude_hv = 1 }
	};
	const char *space = strchrnul(step->name, ' ');
	struct meter meter = { 0 };

	snprintf(event.name, sizeof(event.name), "%.*s", (int)(space - step->name), step->name);
	if (!*space || generic_find(event.name, &event.attr) != GENERIC_FOUND)
		return error_set(err, "\"%s\" is not a generic event and a workload", step->name);
	if (meter_open(&meter, &event, 1, 0, err))
		emit(RECORD("lacking", err->text));
	else if (count_load(&meter, space + 1, step->round, arenas, err))
		emit(RECORD("uncounted", err->text));
	meter_close(&meter);
	return 0;
}

static int run_survey(const struct plan *plan, struct error *err)
{
	struct arenas arenas = { 0 };
	struct machine machine;
	/* Without permission, every event would seem to be missing. */
	int result = machine_open(&machine, plan, err) ?: machine_check_access(&machine, err);

	for (size_t i = 0; i < plan->step_count && !result; i++)
		result = survey_step(&plan->steps[i], &arenas, err);
	arenas_free(&arenas);
	machine_close(&machine);
	return result;
}

static const struct job survey_job = { JOB_SURVEY, run_survey };
JOB(survey_job);
