/* The head of a page: what was compared, and what differs besides the kernel. */
#include "common/env.h"
#include "common/text.h"
#include "harness/compare/page.h"

#include <string.h>

#define ID_DIGITS 12

static void describe_side(const struct page *page, const char *side, const struct pool *pool)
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
	page_item(page, "%s: %s (%s%zu run%s)", side, pool->label, strbuf_text(&text),
		  pool->runs.count, text_plural(pool->runs.count));
	strbuf_free(&text);
}

/* Adds the parts of @text that @other lacks. */
static void add_own_parts(struct strbuf *out, const char *verb, const char *text, const char *other,
			  const char *separator)
{
	struct strvec parts = { 0 };
	struct strvec others = { 0 };
	size_t added = 0;

	strvec_split(&parts, text, separator);
	strvec_split(&others, other, separator);
	for (size_t i = 0; i < parts.count; i++) {
		if (strvec_has(&others, parts.items[i]))
			continue;
		if (!added++)
			strbuf_addf(out, "%s%s", out->length ? "; " : "", verb);
		strbuf_addf(out, " %s", parts.items[i] + strspn(parts.items[i], " "));
		strbuf_rtrim(out);
	}
	strvec_free(&others);
	strvec_free(&parts);
}

static bool is_hash(const char *text)
{
	return strlen(text) >= 40 && !text[strspn(text, "0123456789abcdef")];
}

/* A command line or a list of mitigations is long, and mostly the same on both sides. */
static void describe_difference(const struct page *page, const struct env_difference *difference)
{
	const char *old = difference->old;
	const char *new = difference->new;
	struct strbuf text = { 0 };

	if (difference->separator) {
		add_own_parts(&text, "removed", old, new, difference->separator);
		add_own_parts(&text, "added", new, old, difference->separator);
	}
	if (is_hash(old) && is_hash(new))
		strbuf_addf(&text, "%.*s -> %.*s", ID_DIGITS, old, ID_DIGITS, new);
	if (!text.length)
		strbuf_addf(&text, "%s -> %s", *old ? old : "none", *new ? new : "none");
	page_item(page, "%s: %s", difference->what, text.data);
	strbuf_free(&text);
}

void page_write_headline(const struct page *page)
{
	static const enum verdict order[] = { VERDICT_SLOWER, VERDICT_FASTER, VERDICT_INCONCLUSIVE,
					      VERDICT_SAME, VERDICT_INCOMPARABLE };
	const struct comparison *comparison = &page->account->comparison;
	struct strbuf counts = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(order); i++) {
		if (comparison->verdicts[order[i]])
			strbuf_addf(&counts, "%s%zu %s", counts.length ? ", " : "",
				    comparison->verdicts[order[i]], verdict_name(order[i]));
	}
	page_say(page, "%s: %s.",
		 comparison->verdicts[VERDICT_SLOWER] ? "Regression" : "No regression found",
		 strbuf_text(&counts));
	strbuf_free(&counts);
}

void page_write_sides(const struct page *page)
{
	const struct account *account = page->account;
	const struct dict *env = &account->comparison.new->env;

	describe_side(page, "old", account->comparison.old);
	describe_side(page, "new", account->comparison.new);
	if (dict_get(env, ENV_TARGET) && dict_get(env, ENV_MACHINE))
		page_item(page, "target: %s, on %s", dict_get(env, ENV_TARGET),
			  dict_get(env, ENV_MACHINE));
	if (account->difference_count)
		page_say(page, "These differ too, and may be the cause:");
	for (size_t i = 0; i < account->difference_count; i++)
		describe_difference(page, &account->differences[i]);
}
