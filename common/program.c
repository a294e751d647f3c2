#include "common/program.h"

#include "common/text.h"

#include <string.h>

const char *program_setting(const struct plan *plan, const char *key_format, size_t number)
{
	AUTO_FREE char *key = xasprintf(key_format, number);

	return dict_get(&plan->settings, key);
}

bool program_has_case(const char *name)
{
	return text_after(name, PROGRAM_BENCH "/");
}

void program_format_plan(const struct plan *plan, const char *dir, struct strbuf *out)
{
	struct plan moved = *plan;

	moved.settings = (struct dict){ 0 };
	dict_merge(&moved.settings, &plan->settings);
	if (dict_get(&plan->settings, PLAN_PROGRAM_CASES))
		dict_set(&moved.settings, PLAN_FILES_DIR, dir);
	plan_format(&moved, out);
	dict_free(&moved.settings);
}

void program_expand_plan(struct plan *plan, const char *const *cases, size_t count)
{
	struct plan old = { .steps = plan->steps, .step_count = plan->step_count };

	plan->steps = NULL;
	plan->step_count = 0;
	for (const struct plan_step *step = old.steps; step < old.steps + old.step_count; step++) {
		bool any = !strcmp(step->name, PROGRAM_ANY_CASE);

		for (size_t i = 0; i < (any ? count : 1); i++)
			plan_add_step(plan, any ? cases[i] : step->name, step->round);
	}
	plan_free(&old);
}
