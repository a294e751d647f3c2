/* Drives the real search with simulated graphs of commits. */
#include "tests/lib/world.h"

#include <stdio.h>

#define TRIALS 1000

static void assert_culprit(const struct world *world, size_t index, enum culprit_kind kind,
			   size_t revision)
{
	assert_true(index < world->search.count);
	assert_int_equal(world->search.culprits[index].kind, kind);
	assert_int_equal(world->search.culprits[index].new, revision);
}

static bool suspects(const struct world *world, const struct culprit *culprit, size_t revision)
{
	size_t place = world->ancestry.nodes[revision].place;

	return place - culprit->suspects.first < culprit->suspects.count;
}

static struct score simulate(size_t trials, double step, double noise, double outlier_chance)
{
	struct score score = { 0 };

	for (size_t seed = 0; seed < trials; seed++) {
		struct world *world = new_world(seed, noise);
		size_t culprit = 1 + rng_below(&world->rng, commits(world, 0, 1000));
		const struct culprit *found;
		bool right = false;
		bool wrong = false;

		world->effects[culprit] = LEVEL * step;
		world->outlier_chance = outlier_chance;
		found = run_search(world);
		for (size_t i = 0; i < world->search.count; i++) {
			right |= found[i].kind == CULPRIT_COMMIT &&
				 found[i].new == culprit &&step != 0;
			wrong |= found[i].kind == CULPRIT_COMMIT &&
				 (found[i].new != culprit || step == 0);
		}
		score.right += right;
		score.wrong += wrong;
		score.runs += world->measurements.runs;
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
		const struct culprit *found;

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
		const struct culprit *found;

		commits(world, 0, 100);
		world->effects[40] = 45;
		found = run_search(world);
		if (world->search.count == 1 && found->kind == CULPRIT_UNDECIDED) {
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
			assert_culprit(world, 0, CULPRIT_COMMIT, culprit);
			assert_true((double)world->builds <= ceil(log2((double)count)) + 2);
			assert_int_equal(world->measurements.runs, world->builds);
			free_world(world);
		}
	}
}

static void exact_search_finds_the_commit_in_any_graph(void **state)
{
	size_t builds = 0;
	size_t most = 0;

	for (uint64_t seed = 0; seed < 500; seed++) {
		struct world *world = new_world(seed, 0);
		size_t culprit;

		grow_random_graph(world, 250);
		do
			culprit = 1 + rng_below(&world->rng, 249);
		while (world->ancestry.nodes[culprit].parent_count > 1);
		world->effects[culprit] = 50;
		run_search(world);
		assert_int_equal(world->ancestry.inside_count, world->ancestry.count - 1);
		assert_int_equal(world->search.count, 1);
		assert_culprit(world, 0, CULPRIT_COMMIT, culprit);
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
	const struct culprit *found;

	commits(world, 0, 64);
	world->effects[5] = 100;
	world->effects[20] = 100;
	world->effects[33] = 3;
	world->effects[50] = -100;
	found = run_search(world);
	assert_int_equal(world->search.count, 3);
	assert_culprit(world, 0, CULPRIT_COMMIT, 5);
	assert_culprit(world, 1, CULPRIT_COMMIT, 20);
	assert_culprit(world, 2, CULPRIT_COMMIT, 50);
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

static void slow_creep_is_one_culprit_for_the_whole_range(void **state)
{
	struct world *world = creeping_world(0, 0);

	assert_int_equal(world->search.count, 1);
	assert_culprit(world, 0, CULPRIT_CREEP, 100);
	assert_int_equal(world->search.culprits->suspects.count, 100);
	free_world(world);
}

static void noisy_creep_blames_no_commit(void **state)
{
	size_t kinds[CULPRIT_CREEP + 1] = { 0 };

	for (uint64_t seed = 0; seed < 20; seed++) {
		struct world *world = creeping_world(seed, 0.01);

		for (size_t i = 0; i < world->search.count; i++)
			kinds[world->search.culprits[i].kind]++;
		free_world(world);
	}
	printf("20 noisy creeps: %zu creep and %zu undecided results\n", kinds[CULPRIT_CREEP],
	       kinds[CULPRIT_UNDECIDED]);
	assert_int_equal(kinds[CULPRIT_COMMIT], 0);
	assert_true(kinds[CULPRIT_CREEP] >= 20);
	assert_true(kinds[CULPRIT_UNDECIDED] <= 10);
}

static void skips_give_the_narrowest_range_and_never_a_guess(void **state)
{
	for (uint64_t seed = 0; seed < 500; seed++) {
		struct world *world = new_world(seed, 0);
		size_t culprit = 1 + rng_below(&world->rng, commits(world, 0, 60));
		size_t first = 1 + rng_below(&world->rng, 59);
		size_t last = first + rng_below(&world->rng, 60 - first);
		const struct culprit *found;

		for (size_t i = first; i <= last; i++)
			world->broken[i] = true;
		world->effects[culprit] = 50;
		found = run_search(world);
		assert_int_equal(world->search.count, 1);
		if (culprit < first || culprit > last + 1) {
			assert_culprit(world, 0, CULPRIT_COMMIT, culprit);
		} else {
			assert_culprit(world, 0, CULPRIT_HIDDEN, last + 1);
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
		const struct culprit *found;

		grow_random_graph(world, 100);
		for (size_t i = 1; i < 100; i++)
			world->broken[i] = !rng_below(&world->rng, 4);
		world->effects[culprit] = 50;
		found = run_search(world);
		assert_int_equal(world->search.count, 1);
		if (found->kind == CULPRIT_HIDDEN)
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
		assert_culprit(world, 0, CULPRIT_COMMIT, culprit);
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
	assert_culprit(world, 0, CULPRIT_MERGE, merged);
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
		assert_culprit(world, 0, CULPRIT_COMMIT, tip - 5);
		assert_culprit(world, 1, hidden ? CULPRIT_HIDDEN : CULPRIT_MERGE, merged);
		assert_true(suspects(world, &world->search.culprits[1], culprit));
		free_world(world);
	}
}

static void several_steps_in_any_graph_are_all_named_and_no_merge_is(void **state)
{
	for (uint64_t seed = 0; seed < 500; seed++)
		assert_all_steps_named(seed, false);
}

/* In each of these, a merge on a branch has by chance the two levels of the branch's own merge. */
static void levels_that_are_equal_by_chance_hide_no_step(void **state)
{
	static const uint64_t seeds[] = { 3265, 5504, 5676, 7389, 11622, 14891 };

	for (size_t i = 0; i < ARRAY_SIZE(seeds); i++)
		assert_all_steps_named(seeds[i], false);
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
	assert_culprit(world, 0, CULPRIT_COMMIT, base + 2);
	free_world(world);
}

static void every_branch_of_an_octopus_is_searched(void **state)
{
	struct world *world = new_world(0, 0);
	size_t parents[3];

	for (size_t i = 0; i < 3; i++)
		parents[i] = commits(world, 0, 4);
	ancestry_add(&world->ancestry, parents, 3);
	world->effects[6] = 30;
	world->effects[11] = 40;
	run_search(world);
	assert_int_equal(world->search.count, 2);
	assert_culprit(world, 0, CULPRIT_COMMIT, 6);
	assert_culprit(world, 1, CULPRIT_COMMIT, 11);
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
		cmocka_unit_test(slow_creep_is_one_culprit_for_the_whole_range),
		cmocka_unit_test(noisy_creep_blames_no_commit),
		cmocka_unit_test(skips_give_the_narrowest_range_and_never_a_guess),
		cmocka_unit_test(skips_in_any_graph_never_blame_the_wrong_commit),
		cmocka_unit_test(old_merge_base_with_a_third_level_does_not_mislead),
		cmocka_unit_test(merge_is_blamed_only_if_its_branch_is_innocent),
		cmocka_unit_test(small_step_on_a_branch_does_not_excuse_the_rest_of_a_merge),
		cmocka_unit_test(several_steps_in_any_graph_are_all_named_and_no_merge_is),
		cmocka_unit_test(levels_that_are_equal_by_chance_hide_no_step),
		cmocka_unit_test(good_end_may_be_a_second_parent),
		cmocka_unit_test(every_branch_of_an_octopus_is_searched),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
