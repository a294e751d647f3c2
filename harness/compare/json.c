#include "harness/compare/rows.h"

#include <stdlib.h>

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

static json_t *describe_scaling(const struct scaling_change *scaling)
{
	json_t *object = json_object();
	char *name = scaling_name(&scaling->new);

	json_put(object, "family", json_text(name));
	json_put(object, "unit", json_text(scaling->new.unit));
	json_put(object, "old", describe_fit(&scaling->old.fit));
	json_put(object, "new", describe_fit(&scaling->new.fit));
	free(name);
	return object;
}

static void write_json(const struct outcome *outcome, struct strbuf *out)
{
	const struct comparison *comparison = &outcome->comparison;
	json_t *differences = json_array();
	json_t *verdicts = json_object();
	json_t *scalings = json_array();
	json_t *root = json_object();

	for (size_t i = 0; i < outcome->difference_count; i++)
		json_array_append_new(differences, describe_difference(&outcome->differences[i]));
	for (size_t i = 0; i < ARRAY_SIZE(comparison->verdicts); i++)
		json_put(verdicts, verdict_name((enum verdict)i),
			 json_figure((double)comparison->verdicts[i]));
	for (size_t i = 0; i < outcome->scaling_count; i++)
		json_array_append_new(scalings, describe_scaling(&outcome->scalings[i]));
	json_put(root, "old", describe_pool(comparison->old));
	json_put(root, "new", describe_pool(comparison->new));
	json_put(root, "differences", differences);
	json_put(root, "verdicts", verdicts);
	json_put(root, "cases", rows_json(outcome));
	json_put(root, "scaling", scalings);
	json_finish(root, out);
}

static const struct compare_format json_format = { "json", .write = write_json };
COMPARE_FORMAT(json_format);
