/* Paths, files and folders. The caller frees each returned string. */
#ifndef HARNESS_UTIL_FILE_H
#define HARNESS_UTIL_FILE_H

#include "common/error.h"
#include "common/strbuf.h"

RETURNS_NONNULL char *path_join(const char *dir, const char *name);
RETURNS_NONNULL char *path_parent(const char *path);
/* Expands a leading "~", and starts a relative path at @base (NULL: the working folder). */
RETURNS_NONNULL char *path_absolute(const char *base, const char *path);
/*
 * One harmless path component for any text: "../x" gives "%2E.%2Fx". Different texts give
 * different components, and a usual kernel name stays as it is.
 */
RETURNS_NONNULL char *path_component(const char *text);

bool file_exists(const char *path);
bool dir_exists(const char *path);

/* Creates or truncates. For a place that others cannot see yet, such as a scratch folder. */
int file_write(const char *path, const void *data, size_t length, struct error *err);
int file_rename(const char *from, const char *to, struct error *err);
int file_copy(const char *from, const char *to, struct error *err);

/* Like mkdir -p. */
int dir_make(const char *path, struct error *err);
/* The sorted names in @path that do not start with a dot. */
int dir_list(const char *path, struct strvec *names, struct error *err);
/* Like rm -rf; follows no link. */
void dir_remove(const char *path);

/* Creates and gives $XDG_CACHE_HOME/perfcost/@name, or NULL. */
char *dir_cache(const char *name, struct error *err);

/*
 * Takes an exclusive lock on @path, creating the file, and returns a descriptor to close.
 * Without @wait, a lock held elsewhere fails with errno EWOULDBLOCK.
 */
int file_lock(const char *path, bool wait, struct error *err);

#endif
