/*
 * Runs a command with every system call made dearer, by a seccomp filter of so many dependent
 * additions: slowdown LENGTH COMMAND...
 */
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	static struct sock_filter code[BPF_MAXINSNS];
	struct sock_fprog program = { .filter = code };
	long length = argc > 2 ? strtol(argv[1], NULL, 10) : -1;

	if (length < 0 || length > BPF_MAXINSNS - 3) {
		fprintf(stderr, "usage: slowdown 0..%d COMMAND...\n", BPF_MAXINSNS - 3);
		return 2;
	}
	/* The kernel would skip a filter that looked at no argument. */
	code[program.len++] = (struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
							   offsetof(struct seccomp_data, args));
	code[program.len++] = (struct sock_filter)BPF_STMT(BPF_MISC | BPF_TAX, 0);
	while (length--)
		code[program.len++] = (struct sock_filter)BPF_STMT(BPF_ALU | BPF_ADD | BPF_X, 0);
	code[program.len++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
	if (!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) &&
	    !syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW,
		     &program))
		execvp(argv[2], argv + 2);
	perror("slowdown");
	return 2;
}
