#include "common/io.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define SETTING_LIMIT (4 << 20)

int io_write_all(int fd, const void *data, size_t length)
{
	const char *next = data;

	while (length) {
		ssize_t written = write(fd, next, length);

		if (written < 0 && errno == EINTR)
			continue;
		if (written < 0)
			return -1;
		next += written;
		length -= (size_t)written;
	}
	return 0;
}

int io_read_all(int fd, struct strbuf *out, size_t limit)
{
	char chunk[16384];
	size_t total = 0;

	for (;;) {
		ssize_t got = read(fd, chunk, sizeof(chunk));

		if (got < 0 && errno == EINTR)
			continue;
		if (got < 0)
			return -1;
		total += (size_t)got;
		if (total > limit) {
			errno = EFBIG;
			return -1;
		}
		strbuf_add(out, chunk, (size_t)got);
		if (!got)
			return 0;
	}
}

/* Closes @fd and passes on @result with its errno. */
static int close_after(int fd, int result)
{
	int saved = errno;

	close(fd);
	errno = saved;
	return result;
}

int io_read_file(const char *path, struct strbuf *out, size_t limit, struct error *err)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd >= 0 && !close_after(fd, io_read_all(fd, out, limit)))
		return 0;
	if (errno == EFBIG)
		return error_set(err,
				 "%s is larger than the limit of %zu KiB; is it the right file?",
				 path, limit >> 10);
	return error_errno(err, "cannot read %s", path);
}

char *io_read_setting(const char *path_fmt, ...)
{
	struct strbuf text = { 0 };
	va_list args;
	char *path;
	int fd;

	va_start(args, path_fmt);
	path = xvasprintf(path_fmt, args);
	va_end(args);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	free(path);
	if (fd < 0 || close_after(fd, io_read_all(fd, &text, SETTING_LIMIT))) {
		strbuf_free(&text);
		return NULL;
	}
	strbuf_rtrim(&text);
	return strbuf_detach(&text);
}

long io_read_number(const char *path, long fallback)
{
	char *text = io_read_setting("%s", path);
	char *end;
	long value;

	if (!text)
		return fallback;
	value = strtol(text, &end, 10);
	if (end == text)
		value = fallback;
	free(text);
	return value;
}

int io_write_setting(const char *path, const char *value)
{
	int fd = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);

	return fd < 0 ? -1 : close_after(fd, io_write_all(fd, value, strlen(value)));
}

double io_now_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
