#include "harness/sweep/reuse.h"

#include "common/env.h"
#include "common/text.h"
#include "harness/store/read.h"

static const char *const build_keys[] = { ENV_IDENTITY, ENV_APPEND, ENV_COMMIT };
static const char *const visit_keys[] = { ENV_TARGET, ENV_RECIPE, ENV_PLAN, ENV_SWEEP };

static bool agrees(const struct dict *a, const struct dict *b, const char *const *keys,
		   size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (!text_equal(dict_get(a, keys[i]), dict_get(b, keys[i])))
			return false;
	}
	return true;
}

bool reuse_find(const char *results_dir, const char *name, const struct dict *wanted,
		size_t passed_over, struct run *run)
{
	struct strvec paths = { 0 };
	struct error ignored;
	bool superseded = false;
	bool found = false;

	store_list_runs(results_dir, name, &paths, &ignored);
	for (size_t i = paths.count; i-- && !found && !superseded;) {
		struct dict env = { 0 };

		if (!store_read_env(paths.items[i], &env, &ignored) && env.count) {
			/* A name means its newest build: one that comes back must be stored anew.
			 */
			superseded = !agrees(&env, wanted, build_keys, ARRAY_SIZE(build_keys));
			if (!superseded &&
			    agrees(&env, wanted, visit_keys, ARRAY_SIZE(visit_keys))) {
				found = !store_read_run(paths.items[i], run, &ignored) &&
					!passed_over--;
				if (!found)
					run_free(run);
			}
		}
		dict_free(&env);
	}
	strvec_free(&paths);
	return found;
}
