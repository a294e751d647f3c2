#include "plot/model/kernel_steps.h"

#include "common/env.h"
#include "plot/model/choice.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

double case_step_size(const struct case_step *item)
{
	double pct = item->step->change.pct;

	return isnan(pct) ? INFINITY : fabs(pct);
}

static bool is_slower(const struct case_step *item)
{
	return item->step->change.verdict == VERDICT_SLOWER;
}

static int compare_steps(const void *a, const void *b)
{
	const struct case_step *x = a;
	const struct case_step *y = b;

	if (is_slower(x) != is_slower(y))
		return is_slower(y) - is_slower(x);
	if (x->rank != y->rank)
		return x->rank < y->rank ? -1 : 1;
	if (case_step_size(x) != case_step_size(y))
		return case_step_size(x) > case_step_size(y) ? -1 : 1;
	if (choice_oddness(x->history) != choice_oddness(y->history))
		return choice_oddness(x->history) < choice_oddness(y->history) ? -1 : 1;
	return (x->history > y->history) - (x->history < y->history);
}

/* One cause moves dozens of like cases. Each benchmark's largest step tells more than those. */
static void sort_steps(struct case_step *steps, size_t count)
{
	qsort(steps, count, sizeof(*steps), compare_steps);
	for (size_t i = 1; i < count; i++) {
		for (size_t j = i; j-- && is_slower(&steps[j]) == is_slower(&steps[i]);) {
			if (!strcmp(steps[j].history->id.bench, steps[i].history->id.bench)) {
				steps[i].rank = steps[j].rank + 1;
				break;
			}
		}
	}
	qsort(steps, count, sizeof(*steps), compare_steps);
}

static void load_explanation(const struct track *track, struct case_step *item,
			     const char *results_dir, struct strvec *warnings)
{
	const struct dict *old = &track->kernels[item->step->before].pool->env;
	const struct dict *new = &track->kernels[item->step->after].pool->env;
	struct explanation_key key = {
		.old_identity = dict_get(old, ENV_IDENTITY),
		.new_identity = dict_get(new, ENV_IDENTITY),
		.case_name = item->history->name,
		.old_append = dict_get(old, ENV_APPEND),
		.new_append = dict_get(new, ENV_APPEND),
	};
	struct error err;

	if (!key.old_identity || !key.new_identity ||
	    !explanation_load(results_dir, &key, &item->explanation, &err))
		return;
	strvec_push(warnings, err.text);
	explanation_free(&item->explanation);
}

void kernel_steps_build(struct track *track, const char *results_dir, struct strvec *warnings)
{
	for (size_t i = 0; i < track->history_count; i++) {
		const struct history *history = &track->histories[i];

		for (size_t j = 0; j < history->step_count; j++) {
			struct track_kernel *kernel = &track->kernels[history->steps[j].after];
			struct case_step *item = ARRAY_PUSH(kernel->steps, kernel->step_count);

			item->history = history;
			item->step = &history->steps[j];
			kernel->slower += is_slower(item);
			load_explanation(track, item, results_dir, warnings);
		}
	}
	for (size_t i = 0; i < track->kernel_count; i++) {
		struct track_kernel *kernel = &track->kernels[i];

		if (kernel->step_count)
			sort_steps(kernel->steps, kernel->step_count);
	}
}
