#include "common/plan.h"

#include "common/record.h"
#include "common/text.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void plan_add_step(struct plan *plan, const char *name, unsigned int round)
{
	struct plan_step *step = ARRAY_PUSH(plan->steps, plan->step_count);

	step->name = xstrdup(name);
	step->round = round;
}

enum taint plan_step_taint(const struct plan_step *step)
{
	struct case_id id;

	return case_parse(step->name, &id) ? case_taint(&id) : TAINT_NONE;
}

bool plan_same_pass(const struct plan_step *a, const struct plan_step *b)
{
	return a->round == b->round && plan_step_taint(a) == plan_step_taint(b);
}

long plan_number(const struct plan *plan, const char *key, long fallback)
{
	const char *text = dict_get(&plan->settings, key);

	return text ? strtol(text, NULL, 10) : fallback;
}

static void format_dict(struct strbuf *out, const char *type, const struct dict *dict)
{
	for (size_t i = 0; i < dict->count; i++)
		record_format(out, RECORD(type, dict->entries[i].key, dict->entries[i].value));
}

void plan_format(const struct plan *plan, struct strbuf *out)
{
	record_format(out, RECORD("plan", RECORD_PROTOCOL));
	format_dict(out, "set", &plan->settings);
	format_dict(out, "events", &plan->event_sets);
	for (size_t i = 0; i < plan->step_count; i++) {
		char round[16];

		snprintf(round, sizeof(round), "%u", plan->steps[i].round);
		record_format(out, RECORD("step", plan->steps[i].name, round));
	}
	record_format(out, RECORD("end"));
}

static bool take_record(struct plan *plan, const struct strvec *record)
{
	uint64_t round;

	if (record_is(record, "set", 2))
		dict_set(&plan->settings, record->items[1], record->items[2]);
	else if (record_is(record, "events", 2))
		dict_set(&plan->event_sets, record->items[1], record->items[2]);
	else if (record_is(record, "step", 2) && text_to_u64(record->items[2], &round) &&
		 round <= UINT_MAX)
		plan_add_step(plan, record->items[1], (unsigned int)round);
	else
		return record_is(record, "plan", 1) && !strcmp(record->items[1], RECORD_PROTOCOL);
	return true;
}

int plan_parse(struct plan *plan, const char *text, struct error *err)
{
	for (size_t line = 1; *text; line++) {
		size_t length = strcspn(text, "\n");
		struct strvec record = { 0 };
		bool valid = record_parse(text, length, &record) == RECORD_VALID;
		bool ended = valid && record_is(&record, "end", 0);

		valid = valid && take_record(plan, &record);
		strvec_free(&record);
		if (ended)
			return 0;
		if (!valid)
			return error_set(
				err,
				"line %zu of the plan is damaged or from another version; build perfcost and its microbench together",
				line);
		text += length + (text[length] == '\n');
	}
	return error_set(err,
			 "the plan is cut short; the microbench is meant to be run by perfcost");
}

void plan_free(struct plan *plan)
{
	dict_free(&plan->settings);
	dict_free(&plan->event_sets);
	for (size_t i = 0; i < plan->step_count; i++)
		free(plan->steps[i].name);
	free(plan->steps);
	*plan = (struct plan){ 0 };
}
