#include "microbench/init.h"

#include "common/io.h"
#include "microbench/cgroup.h"
#include "microbench/emit.h"
#include "microbench/isolate.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <termios.h>
#include <unistd.h>

#define FILE_LIMIT 16384
#define CGROUP_ROOT "/sys/fs/cgroup"

static const struct {
	const char *type;
	const char *path;
	const char *needed_option; /* NULL if only some cases need it, and skip without it */
	const char *data;
} filesystems[] = {
	{ "proc", "/proc", "CONFIG_PROC_FS" },
	{ "sysfs", "/sys", "CONFIG_SYSFS" },
	{ "tracefs", "/sys/kernel/tracing" },
	/* In cgroup2, a new cgroup gets this controller only once some other has been enabled. */
	{ "cgroup", CGROUP_ROOT, .data = "perf_event" },
};

/* Each is set where the kernel has it. */
static const struct {
	const char *path;
	const char *value;
} settings[] = {
	{ "/proc/sys/kernel/perf_event_paranoid", "-1" },
	{ "/proc/sys/kernel/perf_user_access", "1" },
	/* Slow interrupts in one case would lower the sample rate limit for all later ones. */
	{ "/proc/sys/kernel/perf_cpu_time_max_percent", "0" },
	/* More would add a level to the tree of pids, and make the forks of a long run dearer. */
	{ "/proc/sys/kernel/pid_max", "4096" },
	{ "/proc/sys/kernel/kptr_restrict", "0" },
};

/* The harness tells records from kernel messages by their bare newline. */
static void make_console_raw(void)
{
	struct termios mode;

	if (tcgetattr(STDOUT_FILENO, &mode))
		return;
	cfmakeraw(&mode);
	tcsetattr(STDOUT_FILENO, TCSANOW, &mode);
}

static int check_perf_event(struct error *err)
{
	if (syscall(SYS_perf_event_open, NULL, 0, -1, -1, 0) < 0 && errno == ENOSYS)
		return error_set(
			err, "this kernel has no perf_event; build it with CONFIG_PERF_EVENTS=y");
	return 0;
}

static int mount_filesystems(struct error *err)
{
	for (size_t i = 0; i < ARRAY_SIZE(filesystems); i++) {
		const char *type = filesystems[i].type;
		const char *option = filesystems[i].needed_option;

		if (mount(type, filesystems[i].path, type, 0, filesystems[i].data) && option)
			return error_errno(err, "the kernel needs %s=y: cannot mount %s", option,
					   filesystems[i].path);
	}
	return 0;
}

static int open_plan(struct error *err)
{
	int fd = open(INIT_PLAN_PATH, O_RDONLY);

	if (fd < 0 || dup2(fd, STDIN_FILENO) < 0)
		return error_errno(err, "cannot open %s in the guest", INIT_PLAN_PATH);
	if (fd != STDIN_FILENO)
		close(fd);
	return 0;
}

void init_report_unclaimed(char **words)
{
	while (*words)
		emit(RECORD("unclaimed", *words++));
}

int init_start(struct error *err)
{
	const struct rlimit files = { FILE_LIMIT, FILE_LIMIT };

	isolate_start();
	make_console_raw();
	if (check_perf_event(err) || mount_filesystems(err))
		return -1;
	init_report_unclaimed(environ);
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
		io_write_setting(settings[i].path, settings[i].value);
	setenv(CGROUP_PARENT_VARIABLE, CGROUP_ROOT, 1);
	setrlimit(RLIMIT_NOFILE, &files);
	return open_plan(err);
}

void init_finish(void)
{
	tcdrain(STDOUT_FILENO);
	/* QEMU runs with -no-reboot, and unlike a power-off this needs no ACPI. */
	reboot(RB_AUTOBOOT);
	_exit(0);
}
