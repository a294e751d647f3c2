/* How often a whole comparison is wrong, on seeded noise. */
#include "common/rng.h"
#include "harness/analysis/comparison.h"
#include "tests/lib/unit.h"

#include <math.h>
#include <stdio.h>

#define CASES 100
#define RUNS_MAX 10
#define TRIALS 400

struct scenario {
	const char *what;
	size_t runs;
	double noise;
	double rise; /* of the first case */
	double hump_chance; /* that a run of a case is 20% dearer */
	double outlier_chance; /* that it is three times as dear */
};

struct side {
	double values[CASES][RUNS_MAX];
	struct series series[CASES];
	struct pool pool;
};

static double draw(struct rng *rng, const struct scenario *scenario)
{
	double radius = sqrt(-2 * log(rng_uniform(rng)));
	double value = 1000 * (1 + scenario->noise * radius * cos(2 * M_PI * rng_uniform(rng)));

	if (rng_uniform(rng) < scenario->hump_chance)
		value *= 1.2;
	return rng_uniform(rng) < scenario->outlier_chance ? 3 * value : value;
}

static void fill(struct side *side, struct rng *rng, const struct scenario *scenario, double rise)
{
	for (size_t i = 0; i < CASES; i++) {
		for (size_t run = 0; run < scenario->runs; run++)
			side->values[i][run] = draw(rng, scenario) * (i ? 1 : 1 + rise);
		side->series[i] = (struct series){
			.name = (char *)"empty",
			.unit = (char *)"ticks",
			.values = side->values[i],
			.count = scenario->runs,
		};
	}
	side->pool = (struct pool){ .series = side->series, .count = CASES };
}

/* The percentage of comparisons that find the rise or, without one, raise any alarm. */
static double simulate(struct scenario scenario)
{
	static struct side old;
	static struct side new;
	struct rng rng = { 1 };
	size_t hits = 0;

	for (size_t trial = 0; trial < TRIALS; trial++) {
		struct comparison comparison = { &old.pool, &new.pool, NULL, THRESHOLD_DEFAULT };

		fill(&old, &rng, &scenario, 0);
		fill(&new, &rng, &scenario, scenario.rise);
		comparison_run(&comparison);
		assert_int_equal(comparison.count, CASES);
		if (scenario.rise > 0)
			hits += comparison.rows[0].change.verdict == VERDICT_SLOWER;
		else
			hits += comparison.verdicts[VERDICT_SLOWER] ||
				comparison.verdicts[VERDICT_FASTER];
		comparison_free(&comparison);
	}
	printf("%s, %zu runs a side: %zu of %d\n", scenario.what, scenario.runs, hits, TRIALS);
	return 100.0 * (double)hits / TRIALS;
}

static void an_unchanged_kernel_seldom_raises_any_alarm(void **state)
{
	assert_true(simulate((struct scenario){ "alarms at 1% noise", 10, 0.01 }) <= 5);
	assert_true(simulate((struct scenario){ "alarms at 1% noise", 3, 0.01 }) <= 5);
	assert_true(simulate((struct scenario){ "alarms at 5% noise", 5, 0.05 }) <= 5);
}

static void two_humps_seldom_raise_any_alarm(void **state)
{
	assert_true(simulate((struct scenario){ "alarms with even humps", 5, 0.003, 0, 0.5 }) <= 5);
	assert_true(simulate((struct scenario){ "alarms with a rare hump", 3, 0.003, 0, 0.1 }) <=
		    5);
	assert_true(simulate((struct scenario){ "alarms with uneven humps", 5, 0.003, 0, 0.25 }) <=
		    5);
}

static void runs_that_treble_by_chance_are_no_gross_change(void **state)
{
	assert_true(simulate((struct scenario){ "alarms, 25% trebled", 3, 0.1, 0, 0, 0.25 }) <= 5);
	assert_true(simulate((struct scenario){ "alarms, 50% trebled", 3, 0.1, 0, 0, 0.5 }) <= 5);
}

static void a_rise_in_one_case_is_found(void **state)
{
	assert_true(simulate((struct scenario){ "5% found", 10, 0.01, 0.05 }) >= 90);
	assert_true(simulate((struct scenario){ "20% found", 3, 0.01, 0.2 }) >= 90);
}

static void a_rise_is_found_among_outliers(void **state)
{
	assert_true(simulate((struct scenario){ "5% found, outliers", 10, 0.01, 0.05, 0, 0.05 }) >=
		    90);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_unchanged_kernel_seldom_raises_any_alarm),
		cmocka_unit_test(two_humps_seldom_raise_any_alarm),
		cmocka_unit_test(runs_that_treble_by_chance_are_no_gross_change),
		cmocka_unit_test(a_rise_in_one_case_is_found),
		cmocka_unit_test(a_rise_is_found_among_outliers),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
