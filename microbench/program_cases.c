#include "microbench/program_cases.h"

#include "common/case.h"
#include "common/env.h"
#include "common/text.h"
#include "microbench/emit.h"
#include "microbench/program.h"

#include <string.h>

#define OWNER_KEY "program_of.%s"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
#define NAMES_SHOWN 8

long program_cases_owner(const struct plan *plan, const char *name)
{
	AUTO_FREE char *key = xasprintf(OWNER_KEY, name);

	return plan_number(plan, key, -1);
}

static int claim_case(struct plan *plan, size_t number, const char *name, struct error *err)
{
	const char *program = program_setting(plan, PLAN_PROGRAM_NAME, number);
	AUTO_FREE char *key = xasprintf(OWNER_KEY, name);
	AUTO_FREE char *shown = text_printable(name);
	long owner = program_cases_owner(plan, name);

	if (!*name || strlen(name) >= CASE_PART_MAX || name[strspn(name, NAME_CHARACTERS)])
		return error_set(
			err,
			"the program %s names a case \"%s\"; use 1 to %d letters, digits, '-' and '_'",
			program, shown, CASE_PART_MAX - 1);
	if (owner >= 0)
		return error_set(err, "the programs %s and %s both have a case \"%s\"; rename one",
				 program_setting(plan, PLAN_PROGRAM_NAME, (size_t)owner), program,
				 name);
	dict_setf(&plan->settings, key, "%zu", number);
	return 0;
}

static int add_cases(struct plan *plan, size_t number, struct strvec *cases, struct strbuf *places,
		     struct error *err)
{
	CLEANUP(program_listing_free) struct program_listing listing = { 0 };

	if (program_list(plan, number, &listing, err))
		return -1;
	for (size_t i = 0; i < listing.names.count; i++) {
		if (claim_case(plan, number, listing.names.items[i], err))
			return -1;
		strvec_pushf(cases, PROGRAM_BENCH "/%s", listing.names.items[i]);
	}
	for (size_t i = 0; i < listing.places.count; i++)
		strbuf_addf(places, "%s%s", places->length ? "|" : "", listing.places.items[i]);
	return 0;
}

static int check_glob(const char *glob, const struct strvec *cases, struct error *err)
{
	CLEANUP(strbuf_free) struct strbuf names = { 0 };

	for (size_t i = 0; i < cases->count; i++) {
		if (case_matches(cases->items[i], glob))
			return 0;
		if (i < NAMES_SHOWN)
			strbuf_addf(&names, "%s%s", i ? ", " : "", cases->items[i]);
	}
	return error_set(err, "no case matches \"%s\"; the program has %s%s", glob,
			 strbuf_text(&names), cases->count > NAMES_SHOWN ? " and more" : "");
}

int program_cases_expand(struct plan *plan, struct error *err)
{
	CLEANUP(strvec_free) struct strvec cases = { 0 };
	CLEANUP(strvec_free) struct strvec globs = { 0 };
	CLEANUP(strvec_free) struct strvec record = { 0 };
	CLEANUP(strbuf_free) struct strbuf places = { 0 };

	strvec_split(&globs, dict_get_or(&plan->settings, PLAN_PROGRAM_CASES, ""), "\n");
	if (!globs.count)
		return 0;
	for (size_t i = 0; program_setting(plan, PLAN_PROGRAM_NAME, i); i++) {
		if (add_cases(plan, i, &cases, &places, err))
			return -1;
	}
	for (size_t i = 0; i < globs.count; i++) {
		if (check_glob(globs.items[i], &cases, err))
			return -1;
	}
	if (places.length && text_equal(dict_get(&plan->settings, PLAN_CLOCK), "insns"))
		emit(RECORD("env", ENV_PROGRAM_PLACES, places.data));
	strvec_push(&record, "cases");
	for (size_t i = 0; i < cases.count; i++) {
		if (case_selected(cases.items[i], &globs))
			strvec_push(&record, cases.items[i]);
	}
	emit(strvec_argv(&record));
	program_expand_plan(plan, strvec_argv(&record) + 1, record.count - 1);
	return 0;
}
