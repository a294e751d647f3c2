#include "harness/kernels/cache.h"

#include "common/io.h"
#include "common/text.h"
#include "harness/util/file.h"
#include "harness/util/scratch.h"

#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <utime.h>

/* Lists the entry's files with their sizes. The folder's time is that of the last use. */
#define MANIFEST ".manifest"
#define MANIFEST_MAX 4096
#define UNUSED_MAX_SECONDS (30 * 24 * 3600)

char *cache_file(const char *dir, const char *name)
{
	char *path = path_join(dir, name);

	if (file_exists(path))
		return path;
	free(path);
	return NULL;
}

double cache_age_seconds(const char *path)
{
	struct stat st;

	return stat(path, &st) ? INFINITY : difftime(time(NULL), st.st_mtime);
}

static int describe(const char *dir, struct strbuf *manifest, struct error *err)
{
	struct strvec names = { 0 };
	int result = dir_list(dir, &names, err);

	for (size_t i = 0; i < names.count; i++) {
		char *path = path_join(dir, names.items[i]);
		struct stat st;

		if (!stat(path, &st))
			strbuf_addf(manifest, "%s %lld\n", names.items[i], (long long)st.st_size);
		free(path);
	}
	strbuf_addstr(manifest, "end\n");
	strvec_free(&names);
	return result;
}

static bool is_whole(const char *dir)
{
	char *path = path_join(dir, MANIFEST);
	struct strbuf recorded = { 0 };
	struct strbuf found = { 0 };
	struct error ignored;
	bool whole = !io_read_file(path, &recorded, MANIFEST_MAX, &ignored) &&
		     !describe(dir, &found, &ignored) && text_equal(recorded.data, found.data);

	strbuf_free(&recorded);
	strbuf_free(&found);
	free(path);
	return whole;
}

static int seal(const char *dir, struct error *err)
{
	char *path = path_join(dir, MANIFEST);
	struct strbuf manifest = { 0 };
	int result = describe(dir, &manifest, err);

	if (!result)
		result = file_write(path, manifest.data, manifest.length, err);
	strbuf_free(&manifest);
	free(path);
	return result;
}

static void remove_unused(const char *parent)
{
	struct strvec names = { 0 };
	struct error ignored;

	dir_list(parent, &names, &ignored);
	for (size_t i = 0; i < names.count; i++) {
		char *path = path_join(parent, names.items[i]);

		if (cache_age_seconds(path) > UNUSED_MAX_SECONDS)
			dir_remove(path);
		free(path);
	}
	strvec_free(&names);
}

static char *entry_path(const char *area, const char *key, struct error *err)
{
	char *parent = dir_cache(area, err);
	char *name = path_component(key);
	char *path = parent ? path_join(parent, name) : NULL;

	free(name);
	free(parent);
	return path;
}

char *cache_find(const char *area, const char *key)
{
	struct error ignored;
	char *path = entry_path(area, key, &ignored);

	/* Asked first, lest an entry that appears just now is taken for a damaged one. */
	if (path && dir_exists(path)) {
		if (is_whole(path)) {
			utime(path, NULL);
			return path;
		}
		dir_remove(path);
	}
	free(path);
	return NULL;
}

static int make_entry(const char *path, cache_fill_fn *fill, void *context, struct error *err)
{
	struct scratch scratch = { 0 };
	char *parent = path_parent(path);
	int result = 0;

	remove_unused(parent);
	if (scratch_open(&scratch, parent, err) || fill(scratch.path, context, err) ||
	    seal(scratch.path, err))
		result = -1;
	/* If another process was quicker, its entry is as good. */
	else if (scratch_publish(&scratch, path, err) && !is_whole(path))
		result = error_wrap(err, "cannot add to the cache");
	scratch_close(&scratch);
	free(parent);
	return result;
}

char *cache_get(const char *area, const char *key, cache_fill_fn *fill, void *context,
		struct error *err)
{
	char *path = cache_find(area, key);

	if (path)
		return path;
	path = entry_path(area, key, err);
	if (path && !make_entry(path, fill, context, err))
		return path;
	free(path);
	return NULL;
}
