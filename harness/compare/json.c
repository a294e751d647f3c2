#include "harness/util/json.h"
#include "harness/compare/account.h"

#include <stdlib.h>

static const char *const kind_names[] = {
	[ROW_COMPARED] = "compared", [ROW_BROKEN] = "broken",	  [ROW_MISMATCHED] = "mismatched",
	[ROW_ADDED] = "added",	     [ROW_VANISHED] = "vanished",
};

static json_t *describe_pool(const struct pool *pool)
{
	json_t *object = json_object();
	json_t *env = json_object();

	for (size_t i = 0; i < pool->env.count; i++)
		json_put(env, pool->env.entries[i].key, json_text(pool->env.entries[i].value));
	json_put(object, "name", json_text(pool->label));
	json_put(object, "runs", json_figure((double)pool->runs.count));
	json_put(object, "env", env);
	return object;
}

static json_t *describe_difference(const struct env_difference *difference)
{
	json_t *object = json_object();

	json_put(object, "what", json_text(difference->what));
	json_put(object, "old", json_text(difference->old));
	json_put(object, "new", json_text(difference->new));
	return object;
}

static json_t *describe_row(const struct comparison_row *row, const struct floor *floor)
{
	const struct change *change = &row->change;
	json_t *object = json_object();

	json_put(object, "case", json_text(row->name));
	json_put(object, "unit", json_text(row->unit));
	json_put(object, "old", json_figure(change->old));
	json_put(object, "new", json_figure(change->new));
	json_put(object, "change_pct", json_figure(change->pct));
	json_put(object, "low_pct", json_figure(change->low_pct));
	json_put(object, "high_pct", json_figure(change->high_pct));
	json_put(object, "runs_old", json_figure((double)series_runs(row->old)));
	json_put(object, "runs_new", json_figure((double)series_runs(row->new)));
	json_put(object, "verdict", json_text(verdict_name(change->verdict)));
	json_put(object, "kind", json_text(kind_names[row->kind]));
	json_put(object, "reason", json_text(row->reason));
	json_put(object, "more_runs",
		 change->more_runs ? json_figure((double)change->more_runs) : json_null());
	json_put(object, "entry_path", json_boolean(floor_explains(floor, row)));
	return object;
}

static json_t *describe_fit(const struct fit *fit)
{
	json_t *object = json_object();

	json_put(object, "fixed", json_figure(fit->fixed));
	json_put(object, "per_event", json_figure(fit->per_event));
	json_put(object, "superlinear", json_boolean(fit->superlinear));
	if (fit->superlinear)
		json_put(object, "late_per_event", json_figure(fit->late_per_event));
	return object;
}

static json_t *describe_scaling(const struct scaling *scaling)
{
	json_t *object = json_object();
	char *name = scaling_name(scaling);

	json_put(object, "family", json_text(name));
	json_put(object, "unit", json_text(scaling->unit));
	json_put(object, "old", describe_fit(&scaling->old));
	json_put(object, "new", describe_fit(&scaling->new));
	free(name);
	return object;
}

static void write_json(const struct account *account, struct strbuf *out)
{
	const struct comparison *comparison = &account->comparison;
	json_t *differences = json_array();
	json_t *verdicts = json_object();
	json_t *scalings = json_array();
	json_t *cases = json_array();
	json_t *root = json_object();

	for (size_t i = 0; i < account->difference_count; i++)
		json_array_append_new(differences, describe_difference(&account->differences[i]));
	for (size_t i = 0; i < ARRAY_SIZE(comparison->verdicts); i++)
		json_put(verdicts, verdict_name((enum verdict)i),
			 json_figure((double)comparison->verdicts[i]));
	for (size_t i = 0; i < comparison->count; i++)
		json_array_append_new(cases, describe_row(&comparison->rows[i], &account->floor));
	for (size_t i = 0; i < account->scaling_count; i++)
		json_array_append_new(scalings, describe_scaling(&account->scalings[i]));
	json_put(root, "old", describe_pool(comparison->old));
	json_put(root, "new", describe_pool(comparison->new));
	json_put(root, "differences", differences);
	json_put(root, "verdicts", verdicts);
	json_put(root, "cases", cases);
	json_put(root, "scaling", scalings);
	json_finish(root, out);
}

static const struct compare_format json_format = { "json", .write = write_json };
COMPARE_FORMAT(json_format);
