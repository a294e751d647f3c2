#include "harness/sweep/journal.h"

#include "common/io.h"
#include "harness/util/file.h"
#include "harness/util/hash.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define ID_LENGTH 16

static char *new_id(const char *key)
{
	char *seed = xasprintf("%s %ld %d %f", key, (long)time(NULL), getpid(), io_now_seconds());
	char *id = xstrndup(hash_text(seed).hex, ID_LENGTH);

	free(seed);
	return id;
}

void journal_open(struct journal *journal, const char *key)
{
	struct error ignored;
	char *dir = dir_cache("sweeps", &ignored);

	if (!dir)
		return;
	journal->path = xasprintf("%s/%.32s", dir, hash_text(key).hex);
	free(dir);
	journal->fd = file_lock(journal->path, false, &ignored);
	if (journal->fd < 0)
		return;
	journal->id = io_read_setting("%s", journal->path);
	if (journal->id && strlen(journal->id) == ID_LENGTH)
		return;
	free(journal->id);
	journal->id = new_id(key);
	io_write_setting(journal->path, journal->id);
}

void journal_close(struct journal *journal, bool complete)
{
	if (journal->fd > 0) {
		if (complete)
			unlink(journal->path);
		close(journal->fd);
	}
	free(journal->path);
	free(journal->id);
	*journal = (struct journal){ 0 };
}
