#include "harness/sweep/workload.h"

#include "common/case.h"
#include "common/rng.h"

#include <string.h>

#define ROUNDS 5
#define QUICK_ROUNDS 3
#define QUICK_ROUND_MS "3"

/* Only the sets in use, so that editing another does not change the plan's hash. */
static void add_event_set(const struct workload *workload, const char *name, struct plan *plan)
{
	const char *spec;
	struct case_id id;

	if (!workload->event_sets || !case_parse(name, &id))
		return;
	spec = dict_get(workload->event_sets, id.events);
	if (spec)
		dict_set(&plan->event_sets, id.events, spec);
}

/*
 * The first event on a CPU's own context changes the kernel until the next boot: in Linux 6.12,
 * every later ENABLE of any task takes 30 more instructions. Such cases go last, in this order.
 */
static const char *const lasting_variants[] = { "cpuwide", "cgroup" };

static size_t stage_of(const char *name)
{
	struct case_id id;

	case_parse(name, &id);
	for (size_t i = 0; i < ARRAY_SIZE(lasting_variants); i++) {
		if (!strcmp(id.variant, lasting_variants[i]))
			return i + 1;
	}
	return 0;
}

static void add_steps(const struct strvec *cases, int rounds, bool staged, struct plan *plan)
{
	for (size_t stage = 0; stage <= ARRAY_SIZE(lasting_variants); stage++) {
		for (int round = 1; round <= rounds; round++) {
			for (size_t i = 0; i < cases->count; i++) {
				if (stage == (staged ? stage_of(cases->items[i]) : 0))
					plan_add_step(plan, cases->items[i], (unsigned int)round);
			}
		}
	}
}

void workload_plan(const struct workload *workload, bool exact, struct plan *plan)
{
	const struct strvec *cases = workload->cases;
	int rounds = workload->quick ? QUICK_ROUNDS : ROUNDS;

	if (exact)
		rounds = 1;
	if (workload->rounds)
		rounds = workload->rounds;
	if (workload->clock)
		dict_set(&plan->settings, PLAN_CLOCK, workload->clock);
	if (workload->raw)
		dict_set(&plan->settings, PLAN_RAW, "1");
	if (workload->dry)
		dict_set(&plan->settings, PLAN_DRY, "1");
	if (workload->samples) {
		dict_setf(&plan->settings, PLAN_SAMPLES, "%d", workload->samples);
		dict_set(&plan->settings, PLAN_ROUND_MS, "30000");
	} else if (workload->quick && !exact) {
		dict_set(&plan->settings, PLAN_ROUND_MS, QUICK_ROUND_MS);
	}
	for (size_t i = 0; i < cases->count; i++)
		add_event_set(workload, cases->items[i], plan);
	add_steps(cases, rounds, exact, plan);
}

void workload_shuffle(struct plan *plan, uint64_t seed)
{
	struct rng rng = { seed };
	size_t first = 0;

	for (size_t i = 0; i < plan->step_count; i++) {
		struct plan_step step = plan->steps[i];
		size_t other;

		if (step.round != plan->steps[first].round)
			first = i;
		other = first + rng_below(&rng, i - first + 1);
		plan->steps[i] = plan->steps[other];
		plan->steps[other] = step;
	}
}
