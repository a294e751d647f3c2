#include "harness/counting/survey.h"

#include "common/counting.h"
#include "common/events/generic.h"
#include "common/io.h"
#include "harness/csv/writer.h"
#include "harness/util/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct gathering {
	struct survey *survey;
	struct progress *progress;
	double started;
	size_t next; /* the event that the next record is about */
};

static size_t steps_of(const struct answer *answer)
{
	return answer->control || answer->doubles ? 2 : 1;
}

static void add_step(struct plan *plan, const char *event, const char *workload,
		     unsigned int multiple)
{
	char *name = xasprintf("%s %s", event, workload);

	plan_add_step(plan, name, multiple);
	free(name);
}

static void make_plan(struct survey *survey, struct plan *plan)
{
	struct event_list list = { 0 };

	dict_set(&plan->settings, PLAN_JOB, JOB_PROBE);
	generic_list(PERF_TYPE_HARDWARE, &list);
	generic_list(PERF_TYPE_HW_CACHE, &list);
	for (size_t i = 0; i < list.count; i++) {
		const char *name = list.events[i].name;
		const struct answer *answer = answer_find(name);

		*ARRAY_PUSH(survey->events, survey->count) =
			(struct surveyed){ xstrdup(name), answer };
		add_step(plan, name, answer->workload, 1);
		if (answer->doubles)
			add_step(plan, name, answer->workload, 2);
		else if (answer->control)
			add_step(plan, name, answer->control, 1);
	}
	event_list_free(&list);
}

static bool take_reply(struct surveyed *event, const struct strvec *record)
{
	bool lacking = record_is(record, "lacking", 1);
	double count, operations;

	if (lacking || record_is(record, "unprobed", 1)) {
		free(event->reason);
		event->reason = xstrdup(record->items[1]);
		event->lacking = lacking;
		return true;
	}
	if (!record_is(record, "probed", 2) || !text_to_double(record->items[1], &count) ||
	    !text_to_double(record->items[2], &operations) || operations < 1)
		return false;
	event->rates[event->replies] = count / operations;
	return true;
}

static int on_record(void *context, const struct strvec *record, struct error *err)
{
	struct gathering *gathering = context;
	struct survey *survey = gathering->survey;
	struct surveyed *event = &survey->events[gathering->next];

	if (gathering->next == survey->count || !take_reply(event, record))
		return error_set(err, "the microbench sent an unexpected \"%s\" record",
				 record->items[0]);
	gathering->next += ++event->replies == steps_of(event->answer);
	progress_count(gathering->progress, "checking events", gathering->next, survey->count,
		       gathering->started);
	return 0;
}

int survey_measure(struct survey *survey, const struct venue *venue, struct progress *progress,
		   struct error *err)
{
	struct gathering gathering = { survey, progress, io_now_seconds() };
	struct stream stream = { on_record, &gathering };
	struct plan plan = { 0 };
	int result;

	make_plan(survey, &plan);
	result = venue_run(venue, false, &plan, &stream, progress, err);
	if (!result && gathering.next < survey->count)
		result = error_set(err, "the microbench ended before it had checked %s",
				   survey->events[gathering.next].name);
	stream_free(&stream);
	plan_free(&plan);
	return result;
}

/* @figure is NAN for an event that was not counted. */
static const char *judge(const struct surveyed *event, double *figure)
{
	*figure = NAN;
	if (event->reason)
		return event->lacking ? "unsupported" : "not counted";
	return fit_name(answer_judge(event->answer, event->rates[0], event->rates[1], figure));
}

static void add_row(struct table *table, const struct surveyed *event)
{
	const struct answer *answer = event->answer;
	double figure;
	const char *verdict = judge(event, &figure);

	table_cell(table, "%s", event->name);
	table_cell(table, "%s%s", answer->workload, answer->doubles ? " doubled" : "");
	if (isinf(answer->high))
		table_cell(table, "%g or more", answer->low);
	else
		table_cell(table, "%g to %g", answer->low, answer->high);
	table_cell(table, isnan(figure) ? "-" : "%.3f", figure);
	if (answer->control && !event->reason)
		table_cell(table, "%.3f", event->rates[1]);
	else
		table_cell(table, "-");
	table_cell(table, "%s%s%s", verdict, event->reason ? ": " : "", event->reason ?: "");
}

void survey_format_table(const struct survey *survey, struct strbuf *out)
{
	struct table table = { 0 };
	size_t supported = 0;

	table_column(&table, "event", ALIGN_LEFT);
	table_column(&table, "workload", ALIGN_LEFT);
	table_column(&table, "expected", ALIGN_RIGHT);
	table_column(&table, "counted", ALIGN_RIGHT);
	table_column(&table, "control", ALIGN_RIGHT);
	table_column(&table, "verdict", ALIGN_LEFT);
	for (size_t i = 0; i < survey->count; i++) {
		if (survey->events[i].lacking)
			continue;
		add_row(&table, &survey->events[i]);
		supported++;
	}
	table_finish(&table, "", out);
	strbuf_addf(out, "%s%zu of the %zu generic hardware and cache events are supported.\n",
		    supported ? "\n" : "", supported, survey->count);
	if (supported)
		strbuf_addstr(out, "Figures are counts in user space for each operation of the "
				   "workload.\n");
	else
		strbuf_addf(out, "%s\n", survey->events->reason);
}

void survey_format_csv(const struct survey *survey, struct strbuf *out)
{
	csvout_row(out, "event", "workload", "low", "high", "counted", "control", "verdict", "note",
		   NULL);
	for (size_t i = 0; i < survey->count; i++) {
		const struct surveyed *event = &survey->events[i];
		double figure;
		const char *verdict = judge(event, &figure);

		csvout_text(out, event->name);
		csvout_text(out, event->answer->workload);
		csvout_number(out, event->answer->low);
		csvout_number(out, event->answer->high);
		csvout_fixed(out, figure, 4);
		csvout_fixed(out, event->answer->control && !event->reason ? event->rates[1] : NAN,
			     4);
		csvout_text(out, verdict);
		csvout_text(out, event->reason ?: event->answer->doubles ? "doubled" : NULL);
		csvout_end(out);
	}
}

void survey_free(struct survey *survey)
{
	for (size_t i = 0; i < survey->count; i++) {
		free(survey->events[i].name);
		free(survey->events[i].reason);
	}
	free(survey->events);
	*survey = (struct survey){ 0 };
}
