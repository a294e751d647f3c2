#include "harness/compare/account.h"

#include <stdlib.h>
#include <string.h>

REGISTRY_DECLARE(compare_formats);

const struct compare_format *compare_format_find(const char *name)
{
	for (size_t i = 0; i < REGISTRY_COUNT(compare_formats); i++) {
		const struct compare_format *format = REGISTRY_AT(compare_formats, i);

		if (!strcmp(format->name, name))
			return format;
	}
	return NULL;
}

void account_gather(struct account *account)
{
	struct comparison *comparison = &account->comparison;

	comparison_run(comparison);
	account->scalings = scaling_list(comparison, &account->scaling_count);
	comparison_sort_worst_first(comparison);
	account->floor = floor_judge(comparison->old, comparison->new);
	account->differences = env_differences(&comparison->old->env, &comparison->new->env,
					       &account->difference_count);
}

int account_check(const struct account *account, struct error *err)
{
	const struct comparison *comparison = &account->comparison;
	const char *old = comparison->old->label;
	const char *new = comparison->new->label;
	const struct strvec *globs = comparison->globs;

	if (comparison->count > comparison->verdicts[VERDICT_INCOMPARABLE])
		return 0;
	if (comparison->count && comparison->rows[0].kind == ROW_MISMATCHED)
		return error_set(err,
				 "%s and %s are incomparable: %s; measure both in the same way",
				 old, new, comparison->rows[0].reason);
	if (globs && globs->count)
		return error_set(
			err,
			"no case measured on both %s and %s matches --case %s; \"perfcost list\" shows the names",
			old, new, globs->items[0]);
	return error_set(
		err,
		"%s and %s are incomparable: no case was measured on both; run them with the same cases",
		old, new);
}

void account_free(struct account *account)
{
	comparison_free(&account->comparison);
	free(account->scalings);
	free(account->differences);
	*account = (struct account){ 0 };
}
