#include "common/tune.h"

#include "common/io.h"
#include "common/record.h"
#include "common/text.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* A reboot empties /run, just as it resets the settings. */
#define JOURNAL "/run/perfcost-tuned"
#define JOURNAL_MAX (4 << 20)
#define CPU_DIR "/sys/devices/system/cpu"
/* Long enough for the keeper of a process that has just died to finish. */
#define LOCK_WAIT_SECONDS 2

static const struct knob {
	const char *label;
	const char *pattern;
	const char *value;
} knobs[] = {
	{ "governor=performance", CPU_DIR "/cpufreq/policy*/scaling_governor", "performance" },
	{ "turbo=off", CPU_DIR "/intel_pstate/no_turbo", "1" },
	{ "turbo=off", CPU_DIR "/cpufreq/boost", "0" },
	{ "nmi_watchdog=off", "/proc/sys/kernel/nmi_watchdog", "0" },
	{ "user_counters=on", "/sys/bus/event_source/devices/cpu*/rdpmc", "1" },
	{ "user_counters=on", "/proc/sys/kernel/perf_user_access", "1" },
};

/* Returns a descriptor, or -1 with errno. */
static int lock_journal(int flags)
{
	double deadline = io_now_seconds() + LOCK_WAIT_SECONDS;
	struct stat st;

	do {
		int fd = open(JOURNAL, O_RDWR | O_APPEND | O_NOFOLLOW | O_CLOEXEC | flags, 0600);

		if (fd < 0)
			return -1;
		/* Its last holder may have removed it between the open and the lock. */
		if (!flock(fd, LOCK_EX | LOCK_NB) && !fstat(fd, &st) && st.st_nlink)
			return fd;
		close(fd);
		usleep(20000);
	} while (io_now_seconds() < deadline);
	errno = EWOULDBLOCK;
	return -1;
}

static int put_back(const char *path, const char *value, struct error *err)
{
	char *now = io_read_setting("%s", path);
	bool changed = now && strcmp(now, value);

	free(now);
	if (changed && io_write_setting(path, value))
		return error_set(err, "cannot restore %s: %s; write \"%s\" to it by hand", path,
				 strerror(errno), value);
	return 0;
}

/* Restores all that it can, and empties the journal. */
static int undo(int journal_fd, struct error *err)
{
	struct strbuf text = { 0 };
	struct strvec lines = { 0 };
	int result = 0;

	if (lseek(journal_fd, 0, SEEK_SET) || io_read_all(journal_fd, &text, JOURNAL_MAX))
		result = error_errno(err, "cannot read " JOURNAL);
	strvec_split(&lines, strbuf_text(&text), "\n");
	for (size_t i = lines.count; i--;) {
		struct strvec record = { 0 };

		if (record_parse(lines.items[i], strlen(lines.items[i]), &record) == RECORD_VALID &&
		    record_is(&record, "was", 2))
			result |= put_back(record.items[1], record.items[2], err);
		strvec_free(&record);
	}
	if (ftruncate(journal_fd, 0))
		result = error_errno(err, "cannot empty " JOURNAL);
	strvec_free(&lines);
	strbuf_free(&text);
	return result;
}

static int undo_and_close(int journal_fd, struct error *err)
{
	int result = undo(journal_fd, err);

	unlink(JOURNAL);
	close(journal_fd);
	return result;
}

int tune_recover(struct error *err)
{
	int fd = lock_journal(0);

	return fd < 0 ? 0 : undo_and_close(fd, err);
}

static __attribute__((noreturn)) void keep(int pipe_fd)
{
	struct error ignored;
	char byte;

	/* Out of reach of a signal to the process group. */
	setsid();
	prctl(PR_SET_NAME, "perfcost-tuned");
	dup2(pipe_fd, STDIN_FILENO);
	closefrom(STDOUT_FILENO);
	while (read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR)
		;
	_exit(tune_recover(&ignored) ? 1 : 0);
}

static int start_keeper(struct tuning *tuning, struct error *err)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC))
		return error_errno(err, "cannot start the process that undoes --tune");
	tuning->keeper_pid = fork();
	if (!tuning->keeper_pid)
		keep(ends[0]);
	if (tuning->keeper_pid < 0)
		error_errno(err, "cannot start the process that undoes --tune");
	close(ends[0]);
	tuning->keeper_fd = ends[1];
	return tuning->keeper_pid < 0 ? -1 : 0;
}

static int change(int journal_fd, const char *path, const char *value, struct error *err)
{
	char *old = io_read_setting("%s", path);
	struct strbuf line = { 0 };
	/* The files of a cpufreq policy whose CPUs are all offline give EBUSY. */
	int result = old || errno == EBUSY ? 0 : error_errno(err, "--tune cannot read %s", path);

	if (old && strcmp(old, value)) {
		record_format(&line, RECORD("was", path, old));
		if (io_write_all(journal_fd, line.data, line.length))
			result = error_errno(err, "--tune cannot write " JOURNAL);
		else if (io_write_setting(path, value))
			result = error_set(
				err,
				"--tune cannot write \"%s\" to %s: %s; run as root outside a container, or drop --tune",
				value, path, strerror(errno));
	}
	strbuf_free(&line);
	free(old);
	return result;
}

static int turn_knobs(int journal_fd, struct strbuf *summary, struct error *err)
{
	int result = 0;

	for (size_t i = 0; i < ARRAY_SIZE(knobs) && !result; i++) {
		glob_t files = { 0 };

		glob(knobs[i].pattern, 0, NULL, &files);
		for (size_t k = 0; k < files.gl_pathc && !result; k++)
			result = change(journal_fd, files.gl_pathv[k], knobs[i].value, err);
		if (files.gl_pathc && !strstr(strbuf_text(summary), knobs[i].label))
			strbuf_addf(summary, "%s%s", summary->length ? " " : "", knobs[i].label);
		globfree(&files);
	}
	if (!summary->length)
		strbuf_addstr(summary, "nothing to set");
	return result;
}

int tune_apply(struct tuning *tuning, struct error *err)
{
	struct strbuf summary = { 0 };
	int fd = lock_journal(O_CREAT);
	struct error ignored;

	if (fd < 0 && errno == EWOULDBLOCK)
		return error_set(
			err, "another perfcost has this machine tuned; wait until it has finished");
	if (fd < 0)
		return error_set(err,
				 "--tune cannot write " JOURNAL ": %s; run as root, or drop --tune",
				 strerror(errno));
	tuning->journal_fd = fd;
	if (undo(fd, err) || start_keeper(tuning, err) || turn_knobs(fd, &summary, err)) {
		strbuf_free(&summary);
		tune_restore(tuning, &ignored);
		return -1;
	}
	tuning->summary = strbuf_detach(&summary);
	return 0;
}

int tune_restore(struct tuning *tuning, struct error *err)
{
	int result = tuning->journal_fd ? undo_and_close(tuning->journal_fd, err) : 0;

	if (tuning->keeper_pid > 0) {
		kill(tuning->keeper_pid, SIGKILL);
		while (waitpid(tuning->keeper_pid, NULL, 0) < 0 && errno == EINTR)
			;
	}
	if (tuning->keeper_fd)
		close(tuning->keeper_fd);
	free(tuning->summary);
	*tuning = (struct tuning){ 0 };
	return result;
}
