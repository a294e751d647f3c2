/* Whole reads and writes, the kernel's one-line files, and the time. */
#ifndef COMMON_IO_H
#define COMMON_IO_H

#include "common/error.h"
#include "common/strbuf.h"

/* These two return 0, or -1 with errno. Reading appends; more than @limit bytes is EFBIG. */
int io_write_all(int fd, const void *data, size_t length);
int io_read_all(int fd, struct strbuf *out, size_t limit);

/* Appends the file to @out. One larger than @limit is refused. Leaves errno set. */
int io_read_file(const char *path, struct strbuf *out, size_t limit, struct error *err);

/* A small /proc or /sys file without its trailing white space, or NULL. The caller frees it. */
char *io_read_setting(const char *path_fmt, ...) PRINTF_LIKE(1, 2);
/* The number in such a file, or @fallback. */
long io_read_number(const char *path, long fallback);
/* Writes to an existing file. Returns 0, or -1 with errno. */
int io_write_setting(const char *path, const char *value);

/* CLOCK_MONOTONIC. */
double io_now_seconds(void);

#endif
