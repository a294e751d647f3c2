#include "microbench/partner.h"

#include "microbench/affinity.h"
#include "microbench/cpu.h"
#include "microbench/proof.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define PARTNER_WORK 'w'
#define BUSY_TURNS 100000

/* Raw calls, because an echo is inside the window of a context switch. */
static void serve(int request_fd, int reply_fd)
{
	char byte = 0;
	struct call receive = { SYS_read, { request_fd, (long)&byte, 1 } };
	struct call reply = { SYS_write, { reply_fd, (long)&byte, 1 } };
	struct error err;

	for (;;) {
		cpu_call(&receive, 1);
		if (receive.result == -EAGAIN) {
			cpu_spin(BUSY_TURNS);
			continue;
		}
		if (receive.result != 1 || (byte == PARTNER_WORK && proof_work(&err)))
			return;
		cpu_call(&reply, 1);
	}
}

static int ask(struct partner *partner, char request, struct error *err)
{
	if (write(partner->request_fd, &request, 1) != 1 ||
	    read(partner->reply_fd, &request, 1) != 1)
		return error_set(err, "a child process of the case died");
	return 0;
}

static int no_resources(struct error *err)
{
	error_errno(err, "cannot start a child process; raise the limits on files and processes");
	err->kind = ERROR_UNSUPPORTED;
	return -1;
}

int partner_start(struct partner *partner, int cpu, bool busy, struct error *err)
{
	int requests[2];
	int replies[2];
	pid_t pid;

	if (pipe(requests))
		return no_resources(err);
	partner->request_fd = requests[1];
	if (pipe(replies)) {
		close(requests[0]);
		return no_resources(err);
	}
	partner->reply_fd = replies[0];
	pid = fork();
	if (!pid) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		close(requests[1]);
		if (busy)
			fcntl(requests[0], F_SETFL, O_NONBLOCK);
		if (!affinity_bind(cpu, err))
			serve(requests[0], replies[1]);
		_exit(1);
	}
	close(requests[0]);
	close(replies[1]);
	if (pid < 0)
		return no_resources(err);
	partner->pid = pid;
	return ask(partner, PARTNER_ECHO, err);
}

int partner_work(struct partner *partner, struct error *err)
{
	return ask(partner, PARTNER_WORK, err);
}

void partner_stop(struct partner *partner)
{
	if (partner->pid) {
		kill(partner->pid, SIGKILL);
		waitpid(partner->pid, NULL, 0);
	}
	if (partner->request_fd)
		close(partner->request_fd);
	if (partner->reply_fd)
		close(partner->reply_fd);
	*partner = (struct partner){ 0 };
}
