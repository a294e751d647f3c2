#include "harness/util/file.h"

#include "common/io.h"
#include "common/text.h"
#include "harness/util/hash.h"
#include "harness/util/interrupt.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Leaves room under NAME_MAX for a hash and a caller's suffix. */
#define COMPONENT_MAX 200

char *path_join(const char *dir, const char *name)
{
	return xasprintf("%s%s%s", dir, text_ends_with(dir, "/") ? "" : "/", name);
}

char *path_parent(const char *path)
{
	char *copy = xstrdup(path);
	char *parent = xstrdup(dirname(copy));

	free(copy);
	return parent;
}

static const char *home_dir(void)
{
	const char *home = getenv("HOME");
	const struct passwd *user;

	if (home && *home)
		return home;
	user = getpwuid(getuid());
	return user ? user->pw_dir : "/";
}

char *path_absolute(const char *base, const char *path)
{
	char *start;
	char *joined;

	if (path[0] == '~' && (!path[1] || path[1] == '/'))
		return xasprintf("%s%s", home_dir(), path + 1);
	if (path[0] == '/')
		return xstrdup(path);
	while (text_after(path, "./"))
		path += 1 + strspn(path + 1, "/");
	start = base ? path_absolute(NULL, base) : getcwd(NULL, 0);
	if (!start)
		return xstrdup(path);
	if (!*path || !strcmp(path, "."))
		return start;
	joined = path_join(start, path);
	free(start);
	return joined;
}

char *path_component(const char *text)
{
	struct strbuf out = { 0 };

	if (!*text)
		return xstrdup("%");
	for (const char *c = text; *c; c++) {
		if (isalnum((unsigned char)*c) || *c == '_' || (c > text && strchr(".+-~@,=", *c)))
			strbuf_addch(&out, *c);
		else
			strbuf_addf(&out, "%%%02X", (unsigned char)*c);
	}
	if (out.length > COMPONENT_MAX) {
		strbuf_truncate(&out, COMPONENT_MAX);
		strbuf_addf(&out, "-%.16s", hash_text(text).hex);
	}
	return strbuf_detach(&out);
}

bool file_exists(const char *path)
{
	struct stat st;

	return !stat(path, &st) && !S_ISDIR(st.st_mode);
}

bool dir_exists(const char *path)
{
	struct stat st;

	return !stat(path, &st) && S_ISDIR(st.st_mode);
}

static int write_failed(struct error *err, const char *verb, const char *path)
{
	int cause = errno;
	const char *fix = "";

	if (cause == ENOSPC || cause == EDQUOT)
		fix = "; free some space there and run the command again";
	else if (cause == EACCES || cause == EROFS || cause == EPERM)
		fix = "; make it writable or choose another place";
	return error_set(err, "cannot %s %s: %s%s", verb, path, strerror(cause), fix);
}

static int create(const char *path)
{
	return open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
}

/* A full disk may show only at close. */
static int finish_writing(int fd, int result, const char *path, struct error *err)
{
	if (result) {
		write_failed(err, "write", path);
		if (fd >= 0)
			close(fd);
		return -1;
	}
	return close(fd) ? write_failed(err, "write", path) : 0;
}

int file_write(const char *path, const void *data, size_t length, struct error *err)
{
	int fd = create(path);

	return finish_writing(fd, fd < 0 || io_write_all(fd, data, length), path, err);
}

int file_rename(const char *from, const char *to, struct error *err)
{
	return rename(from, to) ? write_failed(err, "write", to) : 0;
}

int file_copy(const char *from, const char *to, struct error *err)
{
	int in = open(from, O_RDONLY | O_CLOEXEC);
	char chunk[65536];
	ssize_t got = 0;
	int result;
	int out;

	if (in < 0)
		return error_errno(err, "cannot read %s", from);
	out = create(to);
	result = out < 0;
	while (!result && (got = read(in, chunk, sizeof(chunk))) > 0)
		result = io_write_all(out, chunk, (size_t)got);
	if (got < 0) {
		result = error_errno(err, "cannot read %s", from);
		close(out);
	} else {
		result = finish_writing(out, result, to, err);
	}
	close(in);
	return result;
}

int dir_make(const char *path, struct error *err)
{
	int made = mkdir(path, 0777);

	if (made && errno == ENOENT && *path) {
		char *parent = path_parent(path);
		int result = strcmp(parent, path) ? dir_make(parent, err) : 0;

		free(parent);
		if (result)
			return -1;
		made = mkdir(path, 0777);
	}
	if (!made || (errno == EEXIST && dir_exists(path)))
		return 0;
	return write_failed(err, "create the folder", path);
}

int dir_list(const char *path, struct strvec *names, struct error *err)
{
	DIR *dir = opendir(path);
	const struct dirent *entry;

	if (!dir)
		return error_errno(err, "cannot read the folder %s", path);
	while ((entry = readdir(dir))) {
		if (entry->d_name[0] != '.')
			strvec_push(names, entry->d_name);
	}
	closedir(dir);
	strvec_sort(names);
	return 0;
}

static int remove_entry(const char *path, const struct stat *st, int type, struct FTW *walk)
{
	remove(path);
	return 0;
}

void dir_remove(const char *path)
{
	nftw(path, remove_entry, 4, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

char *dir_cache(const char *name, struct error *err)
{
	const char *xdg = getenv("XDG_CACHE_HOME");
	char *path;

	if (xdg && xdg[0] == '/')
		path = xasprintf("%s/perfcost/%s", xdg, name);
	else
		path = xasprintf("%s/.cache/perfcost/%s", home_dir(), name);
	if (!dir_make(path, err))
		return path;
	error_set(err, "%s (XDG_CACHE_HOME moves the cache)", err->text);
	free(path);
	return NULL;
}

int file_lock(const char *path, bool wait, struct error *err)
{
	int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);

	if (fd < 0)
		return write_failed(err, "create the lock", path);
	/* Polled, because a signal just before a blocking flock() would be missed. */
	while (flock(fd, LOCK_EX | LOCK_NB)) {
		int cause = errno;

		error_errno(err, "cannot lock %s", path);
		if (!wait || cause != EWOULDBLOCK || interrupt_check(err)) {
			close(fd);
			errno = cause;
			return -1;
		}
		usleep(50000);
	}
	return fd;
}
