/* Drives the real search with simulated histories. */
#include "tests/lib/unit.h"

#include "common/rng.h"
#include "harness/bisect/search.h"

#include <math.h>
#include <stdio.h>

#define REVISIONS_MAX 1100
#define LEVEL 1000.0
#define TRIALS 1000

/* A revision's level is LEVEL plus the effect of itself and of each of its ancestors. */
struct world {
	struct history history;
	double effects[REVISIONS_MAX];
	bool broken[REVISIONS_MAX];
	double noise;
	double outlier_chance;
	struct rng rng;
	size_t builds;
	struct criteria criteria;
	struct evidence evidence;
	struct search search;
};

static struct world *new_world(uint64_t seed, double noise)
{
	struct world *world = xcalloc(1, sizeof(*world));

	world->rng.state = seed;
	world->noise = noise;
	world->criteria = (struct criteria){ noise == 0, THRESHOLD_DEFAULT };
	history_add_outside(&world->history);
	return world;
}

static void free_world(struct world *world)
{
	search_free(&world->search);
	evidence_free(&world->evidence);
	history_free(&world->history);
	free(world);
}

static size_t commits(struct world *world, size_t parent, size_t count)
{
	while (count--)
		parent = history_add(&world->history, &parent, 1);
	return parent;
}

static size_t merge(struct world *world, size_t first, size_t second)
{
	return history_add(&world->history, (size_t[]){ first, second }, 2);
}

/* A revision from before the good end: it lacks the effect of GOOD_REVISION. */
static size_t old_base(struct world *world)
{
	return history_add_outside(&world->history);
}

static void mark_ancestors(const struct history *history, size_t revision, bool *seen)
{
	seen[revision] = true;
	for (size_t at = revision + 1; at--;) {
		for (size_t i = 0; seen[at] && i < history->revisions[at].parent_count; i++)
			seen[history->revisions[at].parents[i]] = true;
	}
}

static double true_level(const struct world *world, size_t revision)
{
	bool seen[REVISIONS_MAX] = { 0 };
	double level = LEVEL;

	mark_ancestors(&world->history, revision, seen);
	for (size_t i = 0; i <= revision; i++)
		level += seen[i] ? world->effects[i] : 0;
	return level;
}

static int prepare(void *context, size_t revision, size_t *twin, struct error *err)
{
	struct world *world = context;

	world->builds++;
	return world->broken[revision] ? error_as(err, ERROR_BAD_KERNEL, "does not build") : 0;
}

static int measure(void *context, size_t revision, size_t run, double *value, struct error *err)
{
	struct world *world = context;
	double radius = sqrt(-2 * log(rng_uniform(&world->rng)));
	double normal = radius * cos(2 * M_PI * rng_uniform(&world->rng));

	*value = true_level(world, revision) * (1 + world->noise * normal);
	if (rng_uniform(&world->rng) < world->outlier_chance)
		*value *= 1.5;
	return 0;
}

static const struct finding *run_search(struct world *world)
{
	static const struct evidence_ops ops = { prepare, measure };
	struct error err;

	history_divide(&world->history);
	world->evidence = (struct evidence){ &ops, world, &world->criteria, MAX_RUNS_DEFAULT };
	evidence_open(&world->evidence, world->history.count);
	world->search = (struct search){ &world->history, &world->evidence };
	assert_ok(search_run(&world->search, &err), err);
	return world->search.findings;
}

static void assert_finding(const struct world *world, size_t index, enum finding_kind kind,
			   size_t revision)
{
	assert_true(index < world->search.count);
	assert_int_equal(world->search.findings[index].kind, kind);
	assert_int_equal(world->search.findings[index].new, revision);
}

static bool suspects(const struct world *world, const struct finding *finding, size_t revision)
{
	size_t place = world->history.revisions[revision].place;

	return place - finding->suspects.first < finding->suspects.count;
}

struct score {
	size_t right;
	size_t wrong;
	size_t runs;
};

static struct score simulate(size_t trials, double step, double noise, double outlier_chance)
{
	struct score score = { 0 };

	for (size_t seed = 0; seed < trials; seed++) {
		struct world *world = new_world(seed, noise);
		size_t culprit = 1 + rng_below(&world->rng, commits(world, 0, 1000));
		const struct finding *found;
		bool right = false;
		bool wrong = false;

		world->effects[culprit] = LEVEL * step;
		world->outlier_chance = outlier_chance;
		found = run_search(world);
		for (size_t i = 0; i < world->search.count; i++) {
			right |= found[i].kind == FINDING_COMMIT &&
				 found[i].new == culprit &&step != 0;
			wrong |= found[i].kind == FINDING_COMMIT &&
				 (found[i].new != culprit || step == 0);
		}
		score.right += right;
		score.wrong += wrong;
		score.runs += world->evidence.runs;
		free_world(world);
	}
	printf("step %g%%, noise %g%%, outliers %g%%: %zu right and %zu wrong of %zu, %zu runs each\n",
	       100 * step, 100 * noise, 100 * outlier_chance, score.right, score.wrong, trials,
	       score.runs / trials);
	return score;
}

static void noisy_search_names_the_right_commit_and_seldom_a_wrong_one(void **state)
{
	struct score score = simulate(TRIALS, 0.05, 0.02, 0);

	assert_true(score.right >= TRIALS * 95 / 100);
	assert_true(score.wrong <= TRIALS / 100);
}

static void noisy_search_withstands_outliers_and_finds_improvements(void **state)
{
	struct score score = simulate(200, -0.05, 0.02, 0.03);

	assert_true(score.right >= 180);
	assert_true(score.wrong <= 2);
}

static void noise_that_hides_the_step_blames_nobody(void **state)
{
	assert_true(simulate(200, 0.03, 0.05, 0).wrong <= 2);
	assert_true(simulate(200, 0, 0.02, 0).wrong <= 2);
}

static void noisy_search_finds_two_steps(void **state)
{
	size_t both = 0;

	for (uint64_t seed = 0; seed < 100; seed++) {
		struct world *world = new_world(seed, 0.02);
		const struct finding *found;

		commits(world, 0, 1000);
		world->effects[123] = 60;
		world->effects[777] = 80;
		found = run_search(world);
		both += world->search.count == 2 && found[0].new == 123 && found[1].new == 777;
		free_world(world);
	}
	assert_true(both >= 90);
}

static void undecided_search_gives_a_range_that_holds_the_culprit(void **state)
{
	size_t ranges = 0;
	size_t holding = 0;

	for (uint64_t seed = 0; seed < 200; seed++) {
		struct world *world = new_world(seed, 0.06);
		const struct finding *found;

		commits(world, 0, 100);
		world->effects[40] = 45;
		found = run_search(world);
		if (world->search.count == 1 && found->kind == FINDING_UNDECIDED) {
			ranges++;
			holding += suspects(world, found, 40);
		}
		free_world(world);
	}
	printf("%zu of %zu undecided ranges hold the culprit\n", holding, ranges);
	assert_true(ranges >= 10);
	assert_true(holding >= ranges * 9 / 10);
}

static void one_exact_step_takes_log_n_plus_two_builds(void **state)
{
	for (size_t count = 1; count <= 70; count++) {
		for (size_t culprit = 1; culprit <= count; culprit++) {
			struct world *world = new_world(0, 0);

			commits(world, 0, count);
			world->effects[culprit] = 10;
			run_search(world);
			assert_int_equal(world->search.count, 1);
			assert_finding(world, 0, FINDING_COMMIT, culprit);
			assert_true((double)world->builds <= ceil(log2((double)count)) + 2);
			assert_int_equal(world->evidence.runs, world->builds);
			free_world(world);
		}
	}
}

/* Branches fork from anywhere, merge one another, and merge the mainline back in. */
static void grow_random_history(struct world *world, size_t count)
{
	size_t tips[6] = { 0 };

	while (world->history.count < count) {
		size_t lane = rng_below(&world->rng, ARRAY_SIZE(tips));
		size_t other = rng_below(&world->rng, ARRAY_SIZE(tips));

		if (lane != other && tips[lane] != tips[other] && !rng_below(&world->rng, 6))
			tips[lane] = merge(world, tips[lane], tips[other]);
		else
			tips[lane] = commits(world, tips[lane], 1);
	}
	for (size_t lane = 1; lane < ARRAY_SIZE(tips); lane++)
		tips[0] = merge(world, tips[0], tips[lane]);
}

static void exact_search_finds_the_commit_in_any_graph(void **state)
{
	size_t builds = 0;
	size_t most = 0;

	for (uint64_t seed = 0; seed < 500; seed++) {
		struct world *world = new_world(seed, 0);
		size_t culprit;

		grow_random_history(world, 250);
		do
			culprit = 1 + rng_below(&world->rng, 249);
		while (world->history.revisions[culprit].parent_count > 1);
		world->effects[culprit] = 50;
		run_search(world);
		assert_int_equal(world->history.inside_count, world->history.count - 1);
		assert_int_equal(world->search.count, 1);
		assert_finding(world, 0, FINDING_COMMIT, culprit);
		builds += world->builds;
		most = MAX(most, world->builds);
		free_world(world);
	}
	printf("255 commits with merges: %.1f builds on average, %zu at most\n",
	       (double)builds / 500, most);
	/* Each merge that is descended into costs a build or two more than a straight line. */
	assert_true(builds <= (size_t)500 * (8 + 4));
}

static void every_step_is_reported_with_its_size(void **state)
{
	struct world *world = new_world(0, 0);
	const struct finding *found;

	commits(world, 0, 64);
	world->effects[5] = 100;
	world->effects[20] = 100;
	world->effects[33] = 3;
	world->effects[50] = -100;
	found = run_search(world);
	assert_int_equal(world->search.count, 3);
	assert_finding(world, 0, FINDING_COMMIT, 5);
	assert_finding(world, 1, FINDING_COMMIT, 20);
	assert_finding(world, 2, FINDING_COMMIT, 50);
	assert_true(found[2].change.old == 1203 && found[2].change.new == 1103);
	free_world(world);
}

static void ends_that_agree_cost_two_builds(void **state)
{
	struct world *world = new_world(0, 0);

	commits(world, 0, 64);
	world->effects[9] = 9;
	run_search(world);
	assert_int_equal(world->search.count, 0);
	assert_int_equal(world->builds, 2);
	free_world(world);
}

static struct world *creeping_world(uint64_t seed, double noise)
{
	struct world *world = new_world(seed, noise);

	commits(world, 0, 100);
	for (size_t i = 1; i <= 100; i++)
		world->effects[i] = 1;
	run_search(world);
	return world;
}

static void slow_creep_is_one_finding_for_the_whole_range(void **state)
{
	struct world *world = creeping_world(0, 0);

	assert_int_equal(world->search.count, 1);
	assert_finding(world, 0, FINDING_CREEP, 100);
	assert_int_equal(world->search.findings->suspects.count, 100);
	free_world(world);
}

static void noisy_creep_blames_no_commit(void **state)
{
	size_t kinds[FINDING_CREEP + 1] = { 0 };

	for (uint64_t seed = 0; seed < 20; seed++) {
		struct world *world = creeping_world(seed, 0.01);

		for (size_t i = 0; i < world->search.count; i++)
			kinds[world->search.findings[i].kind]++;
		free_world(world);
	}
	printf("20 noisy creeps: %zu creep and %zu undecided findings\n", kinds[FINDING_CREEP],
	       kinds[FINDING_UNDECIDED]);
	assert_int_equal(kinds[FINDING_COMMIT], 0);
	assert_true(kinds[FINDING_CREEP] >= 20);
	assert_true(kinds[FINDING_UNDECIDED] <= 10);
}

static void skips_give_the_narrowest_range_and_never_a_guess(void **state)
{
	for (uint64_t seed = 0; seed < 500; seed++) {
		struct world *world = new_world(seed, 0);
		size_t culprit = 1 + rng_below(&world->rng, commits(world, 0, 60));
		size_t first = 1 + rng_below(&world->rng, 59);
		size_t last = first + rng_below(&world->rng, 60 - first);
		const struct finding *found;

		for (size_t i = first; i <= last; i++)
			world->broken[i] = true;
		world->effects[culprit] = 50;
		found = run_search(world);
		assert_int_equal(world->search.count, 1);
		if (culprit < first || culprit > last + 1) {
			assert_finding(world, 0, FINDING_COMMIT, culprit);
		} else {
			assert_finding(world, 0, FINDING_HIDDEN, last + 1);
			assert_int_equal(found->old, first - 1);
		}
		assert_true(world->builds <= 24);
		free_world(world);
	}
}

static void skips_in_any_graph_never_blame_the_wrong_commit(void **state)
{
	for (uint64_t seed = 0; seed < 500; seed++) {
		struct world *world = new_world(seed, 0);
		size_t culprit = 1 + rng_below(&world->rng, 99);
		const struct finding *found;

		grow_random_history(world, 100);
		for (size_t i = 1; i < 100; i++)
			world->broken[i] = !rng_below(&world->rng, 4);
		world->effects[culprit] = 50;
		found = run_search(world);
		assert_int_equal(world->search.count, 1);
		if (found->kind == FINDING_HIDDEN)
			assert_true(suspects(world, found, culprit));
		else
			assert_int_equal(found->new, culprit);
		free_world(world);
	}
}

/* The base may be cheaper than the good end, dearer, or just as dear as the bad end. */
static void old_merge_base_with_a_third_level_does_not_mislead(void **state)
{
	static const double since_base[] = { -300, -20, 0, 20, 300 };

	for (size_t i = 0; i < ARRAY_SIZE(since_base) * 8; i++) {
		struct world *world = new_world(0, 0);
		size_t mainline = commits(world, 0, 5);
		size_t base = old_base(world);
		size_t culprit = base + 1 + i % 8;
		size_t merged = merge(world, mainline, commits(world, base, 8));

		commits(world, merged, 5);
		world->effects[GOOD_REVISION] = since_base[i / 8];
		world->effects[culprit] = 20;
		assert_int_equal(run_search(world)->merge, merged);
		assert_int_equal(world->search.count, 1);
		assert_finding(world, 0, FINDING_COMMIT, culprit);
		free_world(world);
	}
}

static void merge_is_blamed_only_if_its_branch_is_innocent(void **state)
{
	struct world *world = new_world(0, 0);
	size_t mainline = commits(world, 0, 5);
	size_t merged = merge(world, mainline, commits(world, 2, 8));

	commits(world, merged, 5);
	world->effects[merged] = 20;
	run_search(world);
	assert_int_equal(world->search.count, 1);
	assert_finding(world, 0, FINDING_MERGE, merged);
	free_world(world);
}

static void small_step_on_a_branch_does_not_excuse_the_rest_of_a_merge(void **state)
{
	for (int hidden = 0; hidden < 2; hidden++) {
		struct world *world = new_world(0, 0);
		size_t mainline = commits(world, 0, 5);
		size_t tip = commits(world, 2, 8);
		size_t merged = merge(world, mainline, tip);
		size_t culprit = hidden ? tip : merged;

		commits(world, merged, 5);
		world->effects[tip - 5] = 20;
		world->effects[culprit] = 200;
		world->broken[tip] = hidden;
		run_search(world);
		assert_int_equal(world->search.count, 2);
		assert_finding(world, 0, FINDING_COMMIT, tip - 5);
		assert_finding(world, 1, hidden ? FINDING_HIDDEN : FINDING_MERGE, merged);
		assert_true(suspects(world, &world->search.findings[1], culprit));
		free_world(world);
	}
}

static void several_steps_in_any_graph_are_all_named_and_no_merge_is(void **state)
{
	for (uint64_t seed = 0; seed < 500; seed++) {
		struct world *world = new_world(seed, 0);
		bool named[REVISIONS_MAX] = { 0 };

		grow_random_history(world, 100);
		for (size_t i = 1; i < 100; i++) {
			if (world->history.revisions[i].parent_count == 1 &&
			    (i == 1 || !rng_below(&world->rng, 30)))
				world->effects[i] = 30 + (double)rng_below(&world->rng, 100);
		}
		run_search(world);
		for (size_t i = 0; i < world->search.count; i++)
			named[world->search.findings[i].new] = true;
		for (size_t i = 1; i < world->history.count; i++)
			assert_int_equal(named[i], world->effects[i] > 0);
		free_world(world);
	}
}

static void good_end_may_be_a_second_parent(void **state)
{
	struct world *world = new_world(0, 0);
	size_t base = old_base(world);
	size_t topic = commits(world, base, 6);

	commits(world, merge(world, topic, GOOD_REVISION), 3);
	world->effects[GOOD_REVISION] = 200;
	world->effects[base + 2] = 30;
	run_search(world);
	assert_int_equal(world->search.count, 1);
	assert_finding(world, 0, FINDING_COMMIT, base + 2);
	free_world(world);
}

static void every_branch_of_an_octopus_is_searched(void **state)
{
	struct world *world = new_world(0, 0);
	size_t parents[3];

	for (size_t i = 0; i < 3; i++)
		parents[i] = commits(world, 0, 4);
	history_add(&world->history, parents, 3);
	world->effects[6] = 30;
	world->effects[11] = 40;
	run_search(world);
	assert_int_equal(world->search.count, 2);
	assert_finding(world, 0, FINDING_COMMIT, 6);
	assert_finding(world, 1, FINDING_COMMIT, 11);
	free_world(world);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(noisy_search_names_the_right_commit_and_seldom_a_wrong_one),
		cmocka_unit_test(noisy_search_withstands_outliers_and_finds_improvements),
		cmocka_unit_test(noise_that_hides_the_step_blames_nobody),
		cmocka_unit_test(noisy_search_finds_two_steps),
		cmocka_unit_test(undecided_search_gives_a_range_that_holds_the_culprit),
		cmocka_unit_test(one_exact_step_takes_log_n_plus_two_builds),
		cmocka_unit_test(exact_search_finds_the_commit_in_any_graph),
		cmocka_unit_test(every_step_is_reported_with_its_size),
		cmocka_unit_test(ends_that_agree_cost_two_builds),
		cmocka_unit_test(slow_creep_is_one_finding_for_the_whole_range),
		cmocka_unit_test(noisy_creep_blames_no_commit),
		cmocka_unit_test(skips_give_the_narrowest_range_and_never_a_guess),
		cmocka_unit_test(skips_in_any_graph_never_blame_the_wrong_commit),
		cmocka_unit_test(old_merge_base_with_a_third_level_does_not_mislead),
		cmocka_unit_test(merge_is_blamed_only_if_its_branch_is_innocent),
		cmocka_unit_test(small_step_on_a_branch_does_not_excuse_the_rest_of_a_merge),
		cmocka_unit_test(several_steps_in_any_graph_are_all_named_and_no_merge_is),
		cmocka_unit_test(good_end_may_be_a_second_parent),
		cmocka_unit_test(every_branch_of_an_octopus_is_searched),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
