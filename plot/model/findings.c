#include "plot/model/findings.h"

#include "common/env.h"
#include "plot/model/choice.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

double finding_size(const struct finding *finding)
{
	double pct = finding->step->change.pct;

	return isnan(pct) ? INFINITY : fabs(pct);
}

static bool is_slower(const struct finding *finding)
{
	return finding->step->change.verdict == VERDICT_SLOWER;
}

static int compare_findings(const void *a, const void *b)
{
	const struct finding *x = a;
	const struct finding *y = b;

	if (is_slower(x) != is_slower(y))
		return is_slower(y) - is_slower(x);
	if (x->rank != y->rank)
		return x->rank < y->rank ? -1 : 1;
	if (finding_size(x) != finding_size(y))
		return finding_size(x) > finding_size(y) ? -1 : 1;
	if (choice_oddness(x->history) != choice_oddness(y->history))
		return choice_oddness(x->history) < choice_oddness(y->history) ? -1 : 1;
	return (x->history > y->history) - (x->history < y->history);
}

/* One cause moves dozens of like cases. Each benchmark's largest step tells more than those. */
static void sort_findings(struct finding *findings, size_t count)
{
	qsort(findings, count, sizeof(*findings), compare_findings);
	for (size_t i = 1; i < count; i++) {
		for (size_t j = i; j-- && is_slower(&findings[j]) == is_slower(&findings[i]);) {
			if (!strcmp(findings[j].history->id.bench, findings[i].history->id.bench)) {
				findings[i].rank = findings[j].rank + 1;
				break;
			}
		}
	}
	qsort(findings, count, sizeof(*findings), compare_findings);
}

static void load_explanation(const struct track *track, struct finding *finding,
			     const char *results_dir, struct strvec *warnings)
{
	const struct dict *old = &track->kernels[finding->step->before].pool->env;
	const struct dict *new = &track->kernels[finding->step->after].pool->env;
	struct explanation_key key = {
		.old_identity = dict_get(old, ENV_IDENTITY),
		.new_identity = dict_get(new, ENV_IDENTITY),
		.case_name = finding->history->name,
		.old_append = dict_get(old, ENV_APPEND),
		.new_append = dict_get(new, ENV_APPEND),
	};
	struct error err;

	if (!key.old_identity || !key.new_identity ||
	    !explanation_load(results_dir, &key, &finding->explanation, &err))
		return;
	strvec_push(warnings, err.text);
	explanation_free(&finding->explanation);
}

void findings_build(struct track *track, const char *results_dir, struct strvec *warnings)
{
	for (size_t i = 0; i < track->history_count; i++) {
		const struct history *history = &track->histories[i];

		for (size_t j = 0; j < history->step_count; j++) {
			struct track_kernel *kernel = &track->kernels[history->steps[j].after];
			struct finding *finding =
				ARRAY_PUSH(kernel->findings, kernel->finding_count);

			finding->history = history;
			finding->step = &history->steps[j];
			kernel->slower += is_slower(finding);
			load_explanation(track, finding, results_dir, warnings);
		}
	}
	for (size_t i = 0; i < track->kernel_count; i++) {
		struct track_kernel *kernel = &track->kernels[i];

		if (kernel->finding_count)
			sort_findings(kernel->findings, kernel->finding_count);
	}
}
