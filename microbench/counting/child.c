#include "microbench/counting/child.h"

#include "common/io.h"
#include "microbench/emit.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define ALIVE_SECONDS 5
#define QUOTED_BYTES 500

/* Stdout carries the records, so the command must not have it. */
static void become(char *const *argv, int socket_fd, int output_fd)
{
	int null = open("/dev/null", O_RDWR | O_CLOEXEC);
	int errnum;
	char go;

	if (read(socket_fd, &go, 1) != 1)
		_exit(1);
	if (null >= 0 && dup2(null, STDIN_FILENO) >= 0 && dup2(null, STDOUT_FILENO) >= 0 &&
	    dup2(output_fd, STDERR_FILENO) >= 0)
		execvp(argv[0], argv);
	errnum = errno;
	io_write_all(socket_fd, &errnum, sizeof(errnum));
	_exit(1);
}

int child_start(struct child *child, char *const *argv, struct error *err)
{
	int output_fd = memfd_create("stderr", MFD_CLOEXEC);
	int ends[2];
	pid_t pid;

	*child = (struct child){ .name = argv[0], .output_fd = MAX(output_fd, 0) };
	if (output_fd < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return error_errno(err, "cannot start %s", child->name);
	child->socket_fd = ends[0];
	pid = fork();
	if (!pid) {
		close(ends[0]);
		become(argv, ends[1], output_fd);
	}
	close(ends[1]);
	if (pid < 0)
		return error_errno(err, "cannot start %s", child->name);
	child->pid = pid;
	return 0;
}

/* The harness takes a long silence for a hang. */
static int wait_and_keep_alive(pid_t pid)
{
	const struct timespec patience = { ALIVE_SECONDS };
	sigset_t ended, before;
	int status = 0;

	sigemptyset(&ended);
	sigaddset(&ended, SIGCHLD);
	sigprocmask(SIG_BLOCK, &ended, &before);
	while (!waitpid(pid, &status, WNOHANG)) {
		if (sigtimedwait(&ended, NULL, &patience) < 0)
			emit(RECORD("alive"));
	}
	sigprocmask(SIG_SETMASK, &before, NULL);
	return status;
}

static int explain_status(const struct child *child, int status, struct error *err)
{
	off_t size = lseek(child->output_fd, 0, SEEK_END);
	struct strbuf tail = { 0 };

	lseek(child->output_fd, MAX(size - QUOTED_BYTES, 0), SEEK_SET);
	io_read_all(child->output_fd, &tail, QUOTED_BYTES);
	strbuf_rtrim(&tail);
	error_set(err, "%s %s %d; the command must succeed%s%s", child->name,
		  WIFSIGNALED(status) ? "was killed by signal" : "exited with status",
		  WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status),
		  tail.length ? "\n" : "", strbuf_text(&tail));
	strbuf_free(&tail);
	return -1;
}

int child_finish(struct child *child, struct error *err)
{
	int errnum;
	int status;

	if (send(child->socket_fd, "", 1, MSG_NOSIGNAL) < 0)
		return error_errno(err, "cannot start %s", child->name);
	status = wait_and_keep_alive(child->pid);
	child->pid = 0;
	if (read(child->socket_fd, &errnum, sizeof(errnum)) == sizeof(errnum))
		return error_set(err, "cannot run %s: %s", child->name, strerror(errnum));
	return status ? explain_status(child, status, err) : 0;
}

void child_stop(struct child *child)
{
	if (child->socket_fd)
		close(child->socket_fd);
	if (child->output_fd)
		close(child->output_fd);
	/* One that was never released ends when its socket closes. */
	if (child->pid)
		waitpid(child->pid, NULL, 0);
	*child = (struct child){ 0 };
}
