#include "harness/util/proc.h"

#include "common/io.h"
#include "harness/util/file.h"
#include "harness/util/interrupt.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define POLL_SLICE_MS 100
#define OUTPUT_MAX (512 << 20)
#define ERRORS_KEPT (64 << 10)
#define TAIL_BYTES 2000

static void close_fd(int *fd)
{
	if (*fd > 0)
		close(*fd);
	*fd = 0;
}

static void reap(pid_t pid, int *status)
{
	while (waitpid(pid, status, 0) < 0 && errno == EINTR)
		;
}

/*
 * The guard leads the process group and kills it when its pipe closes, which
 * also happens when perfcost is killed. PR_SET_PDEATHSIG alone would leave
 * grandchildren, such as the compilers under make.
 */
static __attribute__((noreturn)) void guard(int pipe_fd)
{
	char byte;

	if (setpgid(0, 0) || dup2(pipe_fd, STDIN_FILENO) < 0)
		_exit(1);
	closefrom(STDOUT_FILENO);
	prctl(PR_SET_NAME, "perfcost-guard");
	while (read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR)
		;
	kill(0, SIGKILL);
	_exit(1);
}

static int start_guard(struct proc *proc)
{
	int ends[2];
	pid_t pid;

	if (pipe2(ends, O_CLOEXEC))
		return -1;
	pid = fork();
	if (!pid)
		guard(ends[0]);
	close(ends[0]);
	proc->guard_fd = ends[1];
	if (pid < 0)
		return -1;
	proc->guard_pid = pid;
	return setpgid(pid, pid);
}

/* Returns only on failure. */
static void become(const struct proc_spec *spec, pid_t group)
{
	int input = spec->stdin_fd ? spec->stdin_fd : open("/dev/null", O_RDONLY | O_CLOEXEC);

	signal(SIGPIPE, SIG_DFL);
	signal(SIGXFSZ, SIG_DFL);
	if (setpgid(0, group) || dup2(input, STDIN_FILENO) < 0 ||
	    dup2(spec->stdout_fd, STDOUT_FILENO) < 0 || dup2(spec->stderr_fd, STDERR_FILENO) < 0)
		return;
	if (spec->dir && chdir(spec->dir))
		return;
	for (const char *const *setting = spec->env; setting && *setting; setting++) {
		if (strchr(*setting, '='))
			putenv((char *)*setting);
		else
			unsetenv(*setting);
	}
	execvp(spec->argv[0], (char *const *)spec->argv);
}

/* Where the caller gave no descriptor, makes a pipe and notes its far end in @made. */
static int provide_pipe(int *child_fd, int *parent_fd, int *made)
{
	int ends[2];

	if (*child_fd)
		return 0;
	if (pipe2(ends, O_CLOEXEC))
		return -1;
	*parent_fd = ends[0];
	*child_fd = ends[1];
	*made = ends[1];
	return 0;
}

/* Returns 0 or the errno, which for a failed exec comes back through a pipe. */
static int spawn(struct proc *proc, const struct proc_spec *spec)
{
	int report[2];
	int cause = 0;
	pid_t pid;

	if (pipe2(report, O_CLOEXEC))
		return errno;
	pid = fork();
	if (!pid) {
		become(spec, proc->guard_pid);
		cause = errno;
		io_write_all(report[1], &cause, sizeof(cause));
		_exit(127);
	}
	if (pid < 0)
		cause = errno;
	else
		proc->pid = pid;
	close(report[1]);
	while (read(report[0], &cause, sizeof(cause)) < 0 && errno == EINTR)
		;
	close(report[0]);
	return cause;
}

int proc_start(struct proc *proc, const struct proc_spec *spec, struct error *err)
{
	struct proc_spec wired = *spec;
	const char *program = spec->argv[0];
	int made[2] = { 0 };
	int cause;

	*proc = (struct proc){ 0 };
	if (interrupt_check(err))
		return -1;
	if (start_guard(proc) || provide_pipe(&wired.stdout_fd, &proc->out_fd, &made[0]) ||
	    provide_pipe(&wired.stderr_fd, &proc->err_fd, &made[1]))
		cause = errno;
	else
		cause = spawn(proc, &wired);
	close_fd(&made[0]);
	close_fd(&made[1]);
	if (!cause)
		return 0;
	proc_stop(proc);
	if (cause == ENOENT && !strchr(program, '/') && !proc_installed(program))
		return error_skip(
			err, "%s is not installed; install the package %s, or run \"make deps\"",
			program, spec->package ? spec->package : program);
	return error_set(err, "cannot run %s: %s%s", program, strerror(cause),
			 cause == EMFILE ? "; raise the file limit with \"ulimit -n 1024\"" : "");
}

static bool drain(int *fd, struct strbuf *into)
{
	char chunk[65536];
	ssize_t got = read(*fd, chunk, sizeof(chunk));

	if (got > 0)
		strbuf_add(into, chunk, (size_t)got);
	else if (!got || errno != EINTR)
		close_fd(fd);
	return got > 0;
}

static bool has_ended(struct proc *proc)
{
	if (proc->pid && waitpid(proc->pid, &proc->status, WNOHANG) == proc->pid)
		proc->pid = 0;
	return !proc->pid;
}

enum proc_event proc_read(struct proc *proc, struct strbuf *out, struct strbuf *errors,
			  double timeout_seconds, struct error *err)
{
	double deadline = io_now_seconds() + timeout_seconds;

	for (int idle_ms = 0;; idle_ms = MIN(idle_ms + 1, POLL_SLICE_MS)) {
		struct pollfd fds[] = {
			{ .fd = proc->out_fd ? proc->out_fd : -1, .events = POLLIN },
			{ .fd = proc->err_fd ? proc->err_fd : -1, .events = POLLIN },
		};
		/* Asked before the poll, so that an empty pipe then means that all was read. */
		bool ended = has_ended(proc);
		int slice_ms = proc->out_fd || proc->err_fd ? POLL_SLICE_MS : idle_ms;
		double left_ms = MAX(0, (deadline - io_now_seconds()) * 1000);
		bool got = false;
		int ready;

		if (interrupt_check(err))
			return PROC_ERROR;
		ready = poll(fds, ARRAY_SIZE(fds), ended ? 0 : (int)MIN(slice_ms, left_ms + 1));
		if (ready > 0 && fds[0].revents)
			got |= drain(&proc->out_fd, out);
		if (ready > 0 && fds[1].revents)
			got |= drain(&proc->err_fd, errors);
		if (got)
			return PROC_OUTPUT;
		if (ended && !ready)
			return PROC_ENDED;
		if (!ended && io_now_seconds() >= deadline)
			return PROC_SILENT;
	}
}

void proc_stop(struct proc *proc)
{
	if (proc->guard_pid)
		kill(-proc->guard_pid, SIGKILL);
	if (proc->pid) {
		/* It may have left the group. */
		kill(proc->pid, SIGKILL);
		reap(proc->pid, &proc->status);
	}
	close_fd(&proc->guard_fd);
	if (proc->guard_pid)
		reap(proc->guard_pid, NULL);
	close_fd(&proc->out_fd);
	close_fd(&proc->err_fd);
	*proc = (struct proc){ .status = proc->status };
}

static void keep_end(struct strbuf *buf, size_t kept)
{
	if (buf->length > 2 * kept) {
		memmove(buf->data, buf->data + buf->length - kept, kept);
		strbuf_truncate(buf, kept);
	}
}

static int gather(struct proc *proc, const char *program, struct proc_io *io, struct error *err)
{
	double deadline = io_now_seconds() + io->timeout_seconds;

	for (;;) {
		double left = io->timeout_seconds > 0 ? deadline - io_now_seconds() : 3600;
		enum proc_event event = proc_read(proc, &io->out, &io->errors, left, err);

		if (event == PROC_ERROR)
			return -1;
		if (event == PROC_ENDED)
			return 0;
		if (left <= 0)
			return error_set(err, "%s did not finish within %g s and was stopped",
					 program, io->timeout_seconds);
		if (io->out.length > OUTPUT_MAX)
			return error_set(err, "%s wrote more than %d MiB and was stopped", program,
					 OUTPUT_MAX >> 20);
		keep_end(&io->errors, ERRORS_KEPT);
	}
}

int proc_run(const struct proc_spec *spec, struct proc_io *io, struct error *err)
{
	struct proc_spec fed = *spec;
	struct proc proc;
	int result;

	io->exit_code = -1;
	if (io->input) {
		fed.stdin_fd = proc_input(io->input, strlen(io->input), err);
		if (fed.stdin_fd < 0)
			return -1;
	}
	result = proc_start(&proc, &fed, err);
	if (io->input)
		close(fed.stdin_fd);
	if (result)
		return -1;
	result = gather(&proc, spec->argv[0], io, err);
	proc_stop(&proc);
	if (result)
		return -1;
	if (WIFEXITED(proc.status))
		io->exit_code = WEXITSTATUS(proc.status);
	if (!io->exit_code)
		return 0;
	strbuf_rtrim(&io->errors);
	return error_set(err, "%s %s%s%s", spec->argv[0], proc_describe_status(proc.status),
			 io->errors.length ? ":\n" : "", proc_tail(strbuf_text(&io->errors), 10));
}

void proc_io_free(struct proc_io *io)
{
	strbuf_free(&io->out);
	strbuf_free(&io->errors);
}

int proc_input(const void *data, size_t length, struct error *err)
{
	int fd = memfd_create("perfcost-input", MFD_CLOEXEC);

	if (fd >= 0 && !io_write_all(fd, data, length) && !lseek(fd, 0, SEEK_SET))
		return fd;
	error_errno(err, "cannot hold a program's input in memory");
	close_fd(&fd);
	return -1;
}

bool proc_installed(const char *program)
{
	const char *search = getenv("PATH");
	struct strvec dirs = { 0 };
	bool found = false;

	if (strchr(program, '/'))
		return !access(program, X_OK);
	strvec_split(&dirs, search ? search : "/bin:/usr/bin", ":");
	for (size_t i = 0; i < dirs.count && !found; i++) {
		char *path = path_join(dirs.items[i], program);

		found = file_exists(path) && !access(path, X_OK);
		free(path);
	}
	strvec_free(&dirs);
	return found;
}

const char *proc_describe_status(int status)
{
	static char text[64];
	const char *name = WIFSIGNALED(status) ? sigabbrev_np(WTERMSIG(status)) : NULL;

	if (name)
		snprintf(text, sizeof(text), "was killed by SIG%s", name);
	else if (WIFSIGNALED(status))
		snprintf(text, sizeof(text), "was killed by signal %d", WTERMSIG(status));
	else
		snprintf(text, sizeof(text), "exited with status %d", WEXITSTATUS(status));
	return text;
}

const char *proc_tail(const char *text, size_t lines)
{
	const char *end = text + strlen(text);
	const char *start = end;

	while (start > text && end - start < TAIL_BYTES) {
		if (start[-1] == '\n' && start < end && !--lines)
			break;
		start--;
	}
	return start;
}
