#include "harness/analysis/builds.h"

#include "common/env.h"
#include "harness/analysis/conditions.h"
#include "harness/store/order.h"
#include "harness/store/read.h"
#include "harness/util/file.h"
#include "harness/util/interrupt.h"

#include <stdlib.h>
#include <string.h>

/* The folder decides, so that renaming or copying it renames the kernel. */
static char *name_of(const char *kernel_dir, const struct dict *env)
{
	const char *given = dict_get_or(env, ENV_NAME, "");
	char *component = path_component(given);
	char *folder = path_absolute(NULL, kernel_dir);
	char *name;

	for (size_t end = strlen(folder); end > 1 && folder[end - 1] == '/'; end--)
		folder[end - 1] = '\0';
	name = xstrdup(strcmp(component, basename(folder)) ? basename(folder) : given);
	free(folder);
	free(component);
	return name;
}

static struct build *find_or_add(struct builds *builds, size_t first, const struct dict *env)
{
	for (size_t i = first; i < builds->count; i++) {
		if (conditions_pool(&builds->items[i].env, env))
			return &builds->items[i];
	}
	return ARRAY_PUSH(builds->items, builds->count);
}

static int add_run(struct builds *builds, size_t first, const char *run_dir, const char *used,
		   struct error *err)
{
	CLEANUP(dict_free) struct dict env = { 0 };
	struct build *build;

	if (store_read_env(run_dir, &env, err))
		return -1;
	build = find_or_add(builds, first, &env);
	dict_merge(&build->env, &env);
	strvec_push(&build->runs, run_dir);
	if (!build->used || strverscmp(used, build->used) > 0) {
		free(build->used);
		build->used = xstrdup(used);
	}
	return 0;
}

static int compare_recency(const void *a, const void *b)
{
	const struct build *x = a;
	const struct build *y = b;
	int order = strverscmp(y->used, x->used);

	return order ? order : strverscmp(y->runs.items[0], x->runs.items[0]);
}

static void sort_from(struct builds *builds, size_t first)
{
	if (builds->count > first)
		qsort(builds->items + first, builds->count - first, sizeof(*builds->items),
		      compare_recency);
}

static int tolerate(int result, struct strvec *warnings, const struct error *err)
{
	if (!result || !warnings || err->kind == ERROR_INTERRUPTED)
		return result;
	strvec_push(warnings, err->text);
	return 0;
}

int builds_list_folder(struct builds *builds, const char *kernel_dir, struct strvec *warnings,
		       struct error *err)
{
	CLEANUP(strvec_free) struct strvec runs = { 0 };
	CLEANUP(strvec_free) struct strvec uses = { 0 };
	size_t first = builds->count;
	int result = tolerate(store_list_folder(kernel_dir, &runs, err), warnings, err);

	store_list_uses(kernel_dir, &runs, &uses);
	for (size_t i = 0; i < runs.count && !result; i++)
		result = tolerate(add_run(builds, first, runs.items[i], uses.items[i], err),
				  warnings, err);
	sort_from(builds, first);
	for (size_t i = first; i < builds->count; i++) {
		struct build *build = &builds->items[i];

		build->name = name_of(kernel_dir, &build->env);
		build->age = i - first;
		build->siblings = builds->count - first;
	}
	return result;
}

int builds_list_store(struct builds *builds, const char *results_dir, struct strvec *warnings,
		      struct error *err)
{
	struct strvec kernels = { 0 };
	int result = store_list_kernels(results_dir, &kernels, err);

	for (size_t i = 0; i < kernels.count && !result; i++) {
		result = interrupt_check(err);
		if (!result)
			result = builds_list_folder(builds, kernels.items[i], warnings, err);
	}
	sort_from(builds, 0);
	strvec_free(&kernels);
	return result;
}

void builds_free(struct builds *builds)
{
	for (size_t i = 0; i < builds->count; i++) {
		free(builds->items[i].name);
		free(builds->items[i].used);
		dict_free(&builds->items[i].env);
		strvec_free(&builds->items[i].runs);
	}
	free(builds->items);
	*builds = (struct builds){ 0 };
}

char *build_label(const struct build *build)
{
	return build->age ? xasprintf("%s~%zu", build->name, build->age) : xstrdup(build->name);
}
