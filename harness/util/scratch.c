#include "harness/util/scratch.h"

#include "common/text.h"
#include "harness/util/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX ".perfcost-tmp-"
#define ATTEMPTS 100

/* Returns a descriptor if @path is a folder of ours that nobody holds. */
static int claim(const char *path)
{
	int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	struct stat held;
	struct stat named;
	int cause;

	if (fd < 0)
		return -1;
	/* Between open and lock, its owner may have published it or a tidier removed it. */
	if (!flock(fd, LOCK_EX | LOCK_NB) && !fstat(fd, &held) && !lstat(path, &named) &&
	    held.st_ino == named.st_ino)
		return fd;
	cause = errno;
	close(fd);
	errno = cause;
	return -1;
}

static void tidy(const char *parent)
{
	DIR *dir = opendir(parent);
	const struct dirent *entry;

	if (!dir)
		return;
	while ((entry = readdir(dir))) {
		struct stat st;
		char *path;
		int fd;

		if (!text_after(entry->d_name, PREFIX))
			continue;
		path = path_join(parent, entry->d_name);
		fd = claim(path);
		if (fd >= 0) {
			if (!fstat(fd, &st) && st.st_uid == geteuid())
				dir_remove(path);
			close(fd);
		}
		free(path);
	}
	closedir(dir);
}

/* mkdtemp() gives 0700, but a published folder should follow the umask. */
static void apply_umask(int fd)
{
	mode_t mask = umask(0);

	umask(mask);
	fchmod(fd, 0777 & ~mask);
}

int scratch_open(struct scratch *scratch, const char *parent, struct error *err)
{
	const char *tmpdir = getenv("TMPDIR");
	const char *place = parent;

	if (!place)
		place = tmpdir && *tmpdir ? tmpdir : "/tmp";
	if (dir_make(place, err))
		return -1;
	tidy(place);
	for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
		char *path = path_join(place, PREFIX "XXXXXX");
		bool made = mkdtemp(path);
		int fd = made ? claim(path) : -1;
		int cause = errno;

		if (fd >= 0) {
			if (parent)
				apply_umask(fd);
			*scratch = (struct scratch){ .path = path, .lock_fd = fd };
			return 0;
		}
		if (made)
			rmdir(path);
		free(path);
		errno = cause;
		/* Only a race with another process's tidying is worth a second try. */
		if (!made || (cause != EWOULDBLOCK && cause != ENOENT))
			break;
	}
	return error_set(
		err,
		"cannot write in %s: %s; make it writable with room to spare, or choose another place",
		place, strerror(errno));
}

static void release(struct scratch *scratch)
{
	close(scratch->lock_fd);
	free(scratch->path);
	*scratch = (struct scratch){ 0 };
}

int scratch_publish(struct scratch *scratch, const char *dest, struct error *err)
{
	/* Renaming a folder never replaces one that holds something. */
	if (rename(scratch->path, dest)) {
		if (errno == ENOTEMPTY)
			errno = EEXIST;
		return error_errno(err, "cannot create %s", dest);
	}
	release(scratch);
	return 0;
}

void scratch_close(struct scratch *scratch)
{
	if (!scratch->path)
		return;
	dir_remove(scratch->path);
	release(scratch);
}

int file_replace(const char *path, const void *data, size_t length, struct error *err)
{
	CLEANUP(scratch_close) struct scratch scratch = { 0 };
	AUTO_FREE char *parent = path_parent(path);
	AUTO_FREE char *draft = NULL;

	if (scratch_open(&scratch, parent, err))
		return -1;
	draft = path_join(scratch.path, "draft");
	return file_write(draft, data, length, err) ? -1 : file_rename(draft, path, err);
}
