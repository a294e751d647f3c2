#include "harness/store/profile.h"

#include "common/io.h"
#include "harness/store/profile_packed.h"
#include "harness/store/profile_text.h"
#include "harness/util/file.h"

#include <string.h>

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void profile_free(struct profile *profile)
{
	free(profile->nodes);
	free(profile->stretches);
}

/* Adds the cases that no run before it had. */
static int load_run(struct profiles *profiles, const char *run_dir, struct error *err)
{
	AUTO_FREE char *path = path_join(run_dir, PROFILES_FILE);
	const struct profiles known = *profiles;
	struct strbuf text = { 0 };
	size_t kept = known.count;
	int result;

	if (!*run_dir || !file_exists(path))
		return 0;
	result = packed_read(path, &text, err);
	if (!result && profiles_parse(profiles, text.data ?: (char[]){ "" }, err))
		result = error_set(err, "%s: %s", path, err->text);
	strbuf_free(&text);
	for (size_t i = known.count; i < profiles->count; i++) {
		if (bsearch(&profiles->items[i], profiles->items, known.count,
			    sizeof(*profiles->items), compare_names))
			profile_free(&profiles->items[i]);
		else
			profiles->items[kept++] = profiles->items[i];
	}
	profiles->count = kept;
	if (kept)
		qsort(profiles->items, kept, sizeof(*profiles->items), compare_names);
	return result;
}

static void sort_functions(struct profiles *profiles)
{
	const char **names = profiles->functions;
	size_t kept = 0;

	if (names)
		qsort(names, profiles->function_count, sizeof(*names), compare_names);
	for (size_t i = 0; names && i < profiles->function_count; i++) {
		if (!kept || strcmp(names[kept - 1], names[i]) != 0)
			names[kept++] = names[i];
	}
	profiles->function_count = kept;
}

int profiles_load(struct profiles *profiles, const struct strvec *run_dirs, struct error *err)
{
	for (size_t i = run_dirs->count; i--;) {
		if (load_run(profiles, run_dirs->items[i], err)) {
			profiles_free(profiles);
			return -1;
		}
	}
	sort_functions(profiles);
	return 0;
}

const struct profile *profiles_find(const struct profiles *profiles, const char *name)
{
	if (!profiles->count)
		return NULL;
	return bsearch(&name, profiles->items, profiles->count, sizeof(*profiles->items),
		       compare_names);
}

bool profiles_ran(const struct profiles *profiles, const char *function)
{
	return profiles->function_count &&
	       bsearch(&function, profiles->functions, profiles->function_count,
		       sizeof(*profiles->functions), compare_names);
}

void profiles_free(struct profiles *profiles)
{
	for (size_t i = 0; i < profiles->count; i++)
		profile_free(&profiles->items[i]);
	for (size_t i = 0; i < profiles->code_count; i++)
		free(profiles->codes[i].items);
	free(profiles->items);
	free(profiles->functions);
	free(profiles->codes);
	strvec_free(&profiles->names);
	*profiles = (struct profiles){ 0 };
}

int profiles_load_config(const struct strvec *run_dirs, struct strbuf *config, struct error *err)
{
	for (size_t i = run_dirs->count; i--;) {
		AUTO_FREE char *path = path_join(run_dirs->items[i], KERNEL_CONFIG_FILE);

		if (*run_dirs->items[i] && file_exists(path))
			return packed_read(path, config, err);
	}
	return 0;
}

const char *profiles_name(struct profiles *profiles, const char *name)
{
	strvec_push(&profiles->names, name);
	return profiles->names.items[profiles->names.count - 1];
}

void profile_settle(struct profile *profile)
{
	struct profile_node *nodes = profile->nodes;

	for (size_t i = 0; i < profile->count; i++) {
		size_t parent = i ? i - 1 : 0;

		while (parent && nodes[parent].depth >= nodes[i].depth)
			parent = nodes[parent].parent;
		nodes[i].parent = parent;
		nodes[i].total = nodes[i].own.cost;
	}
	for (size_t i = profile->count; i-- > 1;)
		nodes[nodes[i].parent].total += nodes[i].total;
}

int profiles_save(const struct profiles *profiles, const char *run_dir, struct error *err)
{
	AUTO_FREE char *path = path_join(run_dir, PROFILES_FILE);
	struct strbuf text = { 0 };
	int result;

	profiles_format(profiles, &text);
	result = packed_write(path, &text, err);
	strbuf_free(&text);
	return result;
}

int profiles_save_config(const char *config_path, const char *run_dir, struct error *err)
{
	AUTO_FREE char *path = path_join(run_dir, KERNEL_CONFIG_FILE);
	struct strbuf text = { 0 };
	int result = io_read_file(config_path, &text, UNPACKED_MAX, err);

	if (!result)
		result = packed_write(path, &text, err);
	strbuf_free(&text);
	return result;
}
