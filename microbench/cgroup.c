#include "microbench/cgroup.h"

#include "common/io.h"

#include <fcntl.h>
#include <mntent.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NOT_MOUNTED \
	"no cgroup file system with the perf_event controller is mounted; the kernel needs CONFIG_CGROUP_PERF"

/* The folder of this process's cgroup in the hierarchy that has the perf_event controller. */
static char *find_cgroup(void)
{
	char *own = io_read_setting("/proc/self/cgroup");
	const char *line = own ? strstr(own, "perf_event") : NULL;
	const char *type = line ? "cgroup" : "cgroup2";
	FILE *mounts = setmntent("/proc/self/mounts", "r");
	const struct mntent *mount;
	char *folder = NULL;

	if (own && !line)
		line = strstr(own, "0::/");
	line = line ? strchr(line, '/') : NULL;
	while (line && mounts && !folder && (mount = getmntent(mounts))) {
		if (!strcmp(mount->mnt_type, type) &&
		    (!strcmp(type, "cgroup2") || hasmntopt(mount, "perf_event")))
			folder =
				xasprintf("%s%.*s", mount->mnt_dir, (int)strcspn(line, "\n"), line);
	}
	if (mounts)
		endmntent(mounts);
	free(own);
	return folder;
}

int cgroup_open_own(struct error *err)
{
	AUTO_FREE char *folder = find_cgroup();
	int fd = folder ? open(folder, O_RDONLY | O_DIRECTORY) : -1;

	return fd < 0 ? error_skip(err, NOT_MOUNTED) : fd;
}

int cgroup_create(struct cgroup *cgroup, const char *name, struct error *err)
{
	const char *parent = getenv(CGROUP_PARENT_VARIABLE);
	AUTO_FREE char *own = find_cgroup();
	AUTO_FREE char *members = NULL;

	if (!own)
		return error_skip(err, NOT_MOUNTED);
	if (!parent || !*parent)
		return error_skip(
			err,
			"this case creates cgroups, which it does only in a guest, or below one that you name: set " CGROUP_PARENT_VARIABLE
			"=%s",
			own);
	members = xasprintf("%s/cgroup.procs", parent);
	if (access(members, F_OK))
		return error_set(err,
				 CGROUP_PARENT_VARIABLE
				 " is \"%s\", which is no cgroup; give a folder such as %s",
				 parent, own);
	/* A round that was killed leaves it behind, and the next one takes it over. */
	cgroup->folder = xasprintf("%s/perfcost-cpu%d-%s", parent, sched_getcpu(), name);
	if (mkdir(cgroup->folder, 0755) && errno != EEXIST)
		return error_errno(err, "cannot create the cgroup %s", cgroup->folder);
	cgroup->fd = open(cgroup->folder, O_RDONLY | O_DIRECTORY);
	return cgroup->fd < 0 ? error_errno(err, "cannot open %s", cgroup->folder) : 0;
}

static int move_process(const char *folder, pid_t pid)
{
	AUTO_FREE char *path = xasprintf("%s/cgroup.procs", folder);
	AUTO_FREE char *number = xasprintf("%d", pid);

	return io_write_setting(path, number);
}

int cgroup_join(struct cgroup *cgroup, pid_t pid, struct error *err)
{
	if (!pid)
		cgroup->home = find_cgroup();
	if (move_process(cgroup->folder, pid))
		return error_errno(err, "cannot move a process into %s", cgroup->folder);
	return 0;
}

void cgroup_remove(struct cgroup *cgroup)
{
	if (cgroup->home)
		move_process(cgroup->home, 0);
	if (cgroup->fd > 0)
		close(cgroup->fd);
	if (cgroup->folder)
		rmdir(cgroup->folder);
	free(cgroup->home);
	free(cgroup->folder);
	*cgroup = (struct cgroup){ 0 };
}
