#include "harness/store/stamp.h"

#include "common/io.h"
#include "harness/util/file.h"
#include "harness/util/hash.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct stamp stamp_at(const struct timespec *time)
{
	struct stamp stamp;
	size_t length;

	length = strftime(stamp.text, sizeof(stamp.text), "%Y%m%dT%H%M%S", gmtime(&time->tv_sec));
	snprintf(stamp.text + length, sizeof(stamp.text) - length, ".%06ldZ", time->tv_nsec / 1000);
	return stamp;
}

/* NULL without a cache. */
static char *note_path(const char *run_dir)
{
	struct error ignored;
	char *dir = dir_cache("reused", &ignored);
	char *real = realpath(run_dir, NULL);
	char *path = dir && real ? path_join(dir, hash_text(real).hex) : NULL;

	free(real);
	free(dir);
	return path;
}

void stamp_reuse(const char *run_dir)
{
	char *path = note_path(run_dir);
	struct error ignored;
	struct timespec now;
	struct stamp stamp;

	clock_gettime(CLOCK_REALTIME, &now);
	stamp = stamp_at(&now);
	if (path)
		file_replace(path, stamp.text, strlen(stamp.text), &ignored);
	free(path);
}

struct stamp stamp_of_run(const char *run_dir)
{
	char *path = note_path(run_dir);
	char *reused = path ? io_read_setting("%s", path) : NULL;
	struct stamp stamp;

	snprintf(stamp.text, sizeof(stamp.text), "%s",
		 reused && *reused ? reused : basename(run_dir));
	free(reused);
	free(path);
	return stamp;
}
