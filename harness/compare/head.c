#include "harness/compare/head.h"

#include "common/env.h"
#include "common/text.h"

#include <string.h>

#define ID_DIGITS 12

static void describe_side(const struct prose *prose, const char *side, const struct pool *pool)
{
	const char *release = dict_get(&pool->env, ENV_RELEASE);
	const char *commit = dict_get(&pool->env, ENV_COMMIT);
	const char *identity = dict_get(&pool->env, ENV_IDENTITY);
	struct strbuf text = { 0 };

	if (release && strcmp(release, pool->label))
		strbuf_addf(&text, "%s, ", release);
	if (commit)
		strbuf_addf(&text, "commit %.*s, ", ID_DIGITS, commit);
	else if (identity)
		strbuf_addf(&text, "%.*s, ", (int)strcspn(identity, ":") + 1 + ID_DIGITS, identity);
	if (!pool->env.count)
		strbuf_addstr(&text, "of unknown origin, ");
	prose_item(prose, "%s: %s (%s%zu run%s)", side, pool->label, strbuf_text(&text),
		   pool->runs.count, text_plural(pool->runs.count));
	strbuf_free(&text);
}

static void describe_difference(const struct prose *prose, const struct env_difference *difference)
{
	CLEANUP(strbuf_free) struct strbuf text = { 0 };

	env_difference_describe(difference, &text);
	prose_item(prose, "%s: %s", difference->what, text.data);
}

void head_write_verdict(const struct prose *prose)
{
	static const enum verdict order[] = { VERDICT_SLOWER, VERDICT_FASTER, VERDICT_INCONCLUSIVE,
					      VERDICT_SAME, VERDICT_INCOMPARABLE };
	const struct comparison *comparison = &prose->outcome->comparison;
	struct strbuf counts = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(order); i++) {
		if (comparison->verdicts[order[i]])
			strbuf_addf(&counts, "%s%zu %s", counts.length ? ", " : "",
				    comparison->verdicts[order[i]], verdict_name(order[i]));
	}
	prose_say(prose, "%s: %s.",
		  comparison->verdicts[VERDICT_SLOWER] ? "Regression" : "No regression found",
		  strbuf_text(&counts));
	strbuf_free(&counts);
}

void head_write_sides(const struct prose *prose)
{
	const struct outcome *outcome = prose->outcome;
	const struct dict *env = &outcome->comparison.new->env;

	describe_side(prose, "old", outcome->comparison.old);
	describe_side(prose, "new", outcome->comparison.new);
	if (dict_get(env, ENV_TARGET) && dict_get(env, ENV_MACHINE))
		prose_item(prose, "target: %s, on %s", dict_get(env, ENV_TARGET),
			   dict_get(env, ENV_MACHINE));
	if (outcome->difference_count)
		prose_say(prose, "These differ too, and may be the cause:");
	for (size_t i = 0; i < outcome->difference_count; i++)
		describe_difference(prose, &outcome->differences[i]);
}
