/* What a hint saves the search, and what a wrong one costs it. */
#include "tests/lib/world.h"

#include <stdio.h>

static void a_hint_at_some_of_several_steps_hides_none(void **state)
{
	for (uint64_t seed = 0; seed < 500; seed++)
		assert_all_steps_named(seed, true);
}

enum hint {
	HINT_NONE,
	HINT_RIGHT,
	HINT_WRONG,
};

static size_t any_plain_commit(struct world *world)
{
	for (;;) {
		size_t at = 1 + rng_below(&world->rng, world->ancestry.count - 1);

		if (world->ancestry.nodes[at].parent_count == 1 && !world->weights[at] &&
		    !world->effects[at])
			return at;
	}
}

/* One step among 1,000 commits with nested merges, and a hint at 8. Gives the builds. */
static size_t search_with_hint(uint64_t seed, double noise, enum hint hint, struct score *score)
{
	struct world *world = new_world(seed, noise);
	size_t culprit;
	size_t builds;

	grow_random_graph(world, 1000);
	culprit = any_plain_commit(world);
	world->effects[culprit] = 50;
	world->weights[culprit] = hint == HINT_RIGHT;
	for (int i = hint == HINT_RIGHT; i < 8 && hint != HINT_NONE; i++)
		world->weights[any_plain_commit(world)] = 1;
	run_search(world);
	for (size_t i = 0; i < world->search.count; i++) {
		const struct culprit *found = &world->search.culprits[i];

		score->right += found->kind == CULPRIT_COMMIT && found->new == culprit;
		score->wrong += found->kind == CULPRIT_COMMIT && found->new != culprit;
	}
	builds = world->builds;
	free_world(world);
	return builds;
}

static void a_right_hint_saves_builds_and_a_wrong_one_costs_few(void **state)
{
	const size_t trials = 200;
	size_t total[HINT_WRONG + 1] = { 0 };
	size_t most[HINT_WRONG + 1] = { 0 };
	struct score score = { 0 };
	size_t within_4 = 0;

	for (uint64_t seed = 0; seed < trials; seed++) {
		size_t builds[HINT_WRONG + 1];

		for (enum hint hint = HINT_NONE; hint <= HINT_WRONG; hint++) {
			builds[hint] = search_with_hint(seed, 0, hint, &score);
			total[hint] += builds[hint];
			most[hint] = MAX(most[hint], builds[hint]);
		}
		within_4 += builds[HINT_WRONG] <= builds[HINT_NONE] + 4;
	}
	for (enum hint hint = HINT_NONE; hint <= HINT_WRONG; hint++)
		printf("%s hint: %.1f builds on average, %zu at most\n",
		       (const char *[]){ "no", "right", "wrong" }[hint],
		       (double)total[hint] / (double)trials, most[hint]);
	printf("%zu of %zu wrong hints took at most 4 more\n", within_4, trials);
	assert_int_equal(score.right, 3 * trials);
	assert_int_equal(score.wrong, 0);
	assert_true(most[HINT_RIGHT] <= 7);
	assert_true(most[HINT_WRONG] <= most[HINT_NONE] + 4);
	assert_int_equal(within_4, trials);
}

static void hints_give_no_more_wrong_answers_under_noise(void **state)
{
	struct score scores[HINT_WRONG + 1] = { 0 };

	for (enum hint hint = HINT_NONE; hint <= HINT_WRONG; hint++) {
		for (uint64_t seed = 0; seed < 100; seed++)
			search_with_hint(seed, 0.02, hint, &scores[hint]);
		printf("noise 2%%, %s hint: %zu right and %zu wrong of 100\n",
		       (const char *[]){ "no", "right", "wrong" }[hint], scores[hint].right,
		       scores[hint].wrong);
		assert_true(scores[hint].wrong <= scores[HINT_NONE].wrong);
	}
	assert_true(scores[HINT_RIGHT].right >= scores[HINT_NONE].right);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_hint_at_some_of_several_steps_hides_none),
		cmocka_unit_test(a_right_hint_saves_builds_and_a_wrong_one_costs_few),
		cmocka_unit_test(hints_give_no_more_wrong_answers_under_noise),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
