#include "microbench/lease.h"

#include "common/io.h"
#include "common/record.h"
#include "common/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define LOCK_NAME "perfcost-host.lock"
#define LEASE_MAX 4096

enum {
	FIELD_TOKEN = 1,
	FIELD_OWNER,
	FIELD_BOOT_ID,
	FIELD_WRITTEN_AT,
	FIELD_SECONDS,
};

static long uptime_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_BOOTTIME, &now);
	return now.tv_sec;
}

static char *boot_id(void)
{
	char *id = io_read_setting("/proc/sys/kernel/random/boot_id");

	return id ? id : xstrdup("unknown");
}

/* Every user of the host shares the file. In a sticky folder, O_CREAT is refused on another's. */
static int open_shared(const char *path)
{
	int flags = O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
	mode_t mask = umask(0);
	int fd;

	do {
		fd = open(path, flags);
		if (fd < 0 && errno == ENOENT)
			fd = open(path, flags | O_CREAT | O_EXCL, 0666);
	} while (fd < 0 && errno == EEXIST);
	umask(mask);
	return fd;
}

static bool read_lease(int fd, struct strvec *record)
{
	char text[LEASE_MAX];
	ssize_t length = pread(fd, text, sizeof(text) - 1, 0);

	text[MAX(length, 0)] = '\0';
	return record_parse(text, strcspn(text, "\n"), record) == RECORD_VALID &&
	       record_is(record, "lease", FIELD_SECONDS);
}

static long seconds_left(char *const *field)
{
	char *boot = boot_id();
	bool same_boot = !strcmp(boot, field[FIELD_BOOT_ID]);
	uint64_t written_at;
	uint64_t seconds;

	free(boot);
	if (!text_to_u64(field[FIELD_WRITTEN_AT], &written_at) ||
	    !text_to_u64(field[FIELD_SECONDS], &seconds))
		return 0;
	return (long)(seconds + (same_boot ? written_at : 0)) - uptime_seconds();
}

/* Who has the host, or NULL if we may. */
static char *find_holder(const struct lease *lease, int fd, bool locked)
{
	struct strvec record = { 0 };
	bool written = read_lease(fd, &record);
	char *const *field = record.items;
	char *holder = NULL;

	if (!locked)
		holder = xstrdup(written ? field[FIELD_OWNER] : "another sweep");
	else if (written && strcmp(field[FIELD_TOKEN], lease->token) && seconds_left(field) > 0)
		holder =
			xasprintf("%s, which is rebooting it or has died (its claim ends in %ld s)",
				  field[FIELD_OWNER], seconds_left(field));
	strvec_free(&record);
	return holder;
}

int lease_claim(struct lease *lease, char **holder, struct error *err)
{
	/* /var/tmp outlasts a reboot, but a minimal system has none, or a read-only one. */
	bool lasting = !access("/var/tmp", W_OK);
	struct stat st;
	bool locked;
	int fd;

	*holder = NULL;
	lease->path = lasting ? "/var/tmp/" LOCK_NAME : "/tmp/" LOCK_NAME;
	fd = open_shared(lease->path);
	if (fd < 0)
		return error_errno(err, "cannot open the lock %s", lease->path);
	locked = !flock(fd, LOCK_EX | LOCK_NB);
	if (fstat(fd, &st) || !S_ISREG(st.st_mode) || st.st_nlink > 1) {
		close(fd);
		return error_set(err, "%s is not perfcost's lock; remove it", lease->path);
	}
	/* Without a link, its last holder removed it between the open and the lock. */
	*holder = find_holder(lease, fd, locked && st.st_nlink);
	if (*holder) {
		close(fd);
		return 0;
	}
	lease->fd = fd;
	return lease_renew(lease, err);
}

int lease_renew(struct lease *lease, struct error *err)
{
	char *now = xasprintf("%ld", uptime_seconds());
	char *seconds = xasprintf("%ld", lease->seconds);
	struct strbuf line = { 0 };
	char *boot = boot_id();
	int result = 0;

	record_format(&line, RECORD("lease", lease->token, lease->owner, boot, now, seconds));
	if (lseek(lease->fd, 0, SEEK_SET) || io_write_all(lease->fd, line.data, line.length) ||
	    ftruncate(lease->fd, (off_t)line.length) || (lease->seconds && fsync(lease->fd)))
		result = error_errno(err, "cannot write the lock %s", lease->path);
	strbuf_free(&line);
	free(boot);
	free(seconds);
	free(now);
	return result;
}

void lease_release(struct lease *lease, bool keep)
{
	if (!lease->fd)
		return;
	/* Only the user who made the file can remove it; for the others, emptying it is enough. */
	if (!keep && !ftruncate(lease->fd, 0))
		unlink(lease->path);
	close(lease->fd);
	lease->fd = 0;
}
