#include "harness/analysis/comparable.h"

#include "common/case.h"
#include "common/env.h"

#include <stdlib.h>
#include <string.h>

struct aspect {
	const char *key;
	const char *what;
	const char *separator;
	bool absent_is_empty; /* a run of known origin leaves it out when there is none */
};

static const struct aspect must_agree[] = {
	{ ENV_ARCH, "architectures" },
	{ ENV_TARGET, "targets" },
	{ ENV_MACHINE, "machines" },
	{ ENV_RECIPE, "boot recipes" },
};

static const struct aspect may_explain[] = {
	{ ENV_COMPILER, "compiler" },
	{ ENV_CONFIG_HASH, "config" },
	{ ENV_CMDLINE, "command line", " " },
	{ ENV_MITIGATIONS, "mitigations", "|" },
	{ ENV_CPU, "CPU" },
	{ ENV_MICROCODE, "microcode" },
	{ ENV_GOVERNOR, "governor" },
	{ ENV_CLOCKSOURCE, "clocksource" },
	{ ENV_HYPERVISOR, "hypervisor" },
	{ ENV_TUNED, "tuning", .absent_is_empty = true },
	{ ENV_WARNINGS, "kernel warnings", .absent_is_empty = true },
};

static bool agree(const char *old, const char *new, const char *what, struct strbuf *why)
{
	if (!old || !new || !strcmp(old, new))
		return true;
	if (why)
		strbuf_addf(why, "different %s: %s and %s", what, old, new);
	return false;
}

bool comparable_envs(const struct dict *old, const struct dict *new, struct strbuf *why)
{
	for (size_t i = 0; i < ARRAY_SIZE(must_agree); i++) {
		const char *key = must_agree[i].key;

		if (!agree(dict_get(old, key), dict_get(new, key), must_agree[i].what, why))
			return false;
	}
	/* Kernels can spell one model differently, so it only stands in for the machine. */
	return (dict_get(old, ENV_MACHINE) && dict_get(new, ENV_MACHINE)) ||
	       agree(dict_get(old, ENV_CPU), dict_get(new, ENV_CPU), "machines", why);
}

static const char *counting_scope(const struct dict *env)
{
	if (!dict_get(env, ENV_TARGET) && !dict_get(env, ENV_USER_ONLY))
		return NULL;
	return strcmp(dict_get_or(env, ENV_USER_ONLY, "0"), "1") ? "with the kernel counted" :
								   "user space only";
}

static bool events_agree(const char *name, const struct dict *old, const struct dict *new,
			 struct strbuf *why)
{
	struct case_id id;
	bool same;
	char *key;

	if (!case_parse(name, &id) || !id.events[0])
		return true;
	key = xasprintf(ENV_EVENTS_PREFIX "%s", id.events);
	same = agree(counting_scope(old), counting_scope(new), "event sets", why) &&
	       agree(dict_get(old, key), dict_get(new, key), "event sets", why);
	free(key);
	return same;
}

bool comparable_series(const struct pool *old_pool, const struct series *old,
		       const struct pool *new_pool, const struct series *new, struct strbuf *why)
{
	/* The unit of a case that gave no figure is only a guess. */
	if (old->count && new->count && !agree(old->unit, new->unit, "units", why))
		return false;
	return comparable_envs(&old_pool->env, &new_pool->env, why) &&
	       events_agree(old->name, &old_pool->env, &new_pool->env, why);
}

struct env_difference *env_differences(const struct dict *old, const struct dict *new,
				       size_t *count)
{
	struct env_difference *found = xcalloc(ARRAY_SIZE(may_explain), sizeof(*found));

	*count = 0;
	for (size_t i = 0; i < ARRAY_SIZE(may_explain); i++) {
		const struct aspect *aspect = &may_explain[i];
		const char *absent =
			aspect->absent_is_empty && old->count && new->count ? "" : NULL;
		struct env_difference difference = {
			.what = aspect->what,
			.separator = aspect->separator,
			.old = dict_get_or(old, aspect->key, absent),
			.new = dict_get_or(new, aspect->key, absent),
		};

		if (!agree(difference.old, difference.new, aspect->what, NULL))
			found[(*count)++] = difference;
	}
	return found;
}
