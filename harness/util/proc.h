/*
 * Other programs, run by argv and never through a shell. Each gets a process
 * group of its own, which ends when it is stopped or when perfcost dies.
 */
#ifndef HARNESS_UTIL_PROC_H
#define HARNESS_UTIL_PROC_H

#include "common/error.h"
#include "common/strbuf.h"

#include <sys/types.h>

#define ARGV(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* Only @argv is needed. A descriptor of 0 means none. */
struct proc_spec {
	const char *const *argv;
	const char *const *env; /* "KEY=value" sets a variable and "KEY" removes one */
	const char *dir;
	const char *package; /* the Debian package to name if the program is missing */
	int stdin_fd; /* none: /dev/null */
	int stdout_fd; /* none: a pipe to proc.out_fd */
	int stderr_fd; /* none: a pipe to proc.err_fd */
};

struct proc {
	pid_t pid; /* 0 when not running */
	int out_fd; /* the descriptors are 0 when closed */
	int err_fd;
	int status; /* as from waitpid(), once it has ended */
	pid_t guard_pid;
	int guard_fd;
};

/* A missing program fails with ERROR_UNSUPPORTED. */
int proc_start(struct proc *proc, const struct proc_spec *spec, struct error *err);

enum proc_event {
	PROC_ERROR = -1, /* which includes an interrupt */
	PROC_OUTPUT,
	PROC_SILENT, /* nothing came within the time */
	PROC_ENDED, /* all output has been read, and proc.status is set */
};

/* Waits for output and appends it. The two buffers may be the same. */
enum proc_event proc_read(struct proc *proc, struct strbuf *out, struct strbuf *errors,
			  double timeout_seconds, struct error *err);
/* Kills whatever is left of it. Safe on a zeroed or an ended proc. */
void proc_stop(struct proc *proc);

/* What proc_run() feeds and gathers. Zero means no input and no limit on time. */
struct proc_io {
	const char *input;
	double timeout_seconds;
	struct strbuf out;
	struct strbuf errors; /* only the end, if there was very much */
	int exit_code; /* -1 unless the program exited by itself */
};

/* Runs a program to its end. Any status but 0 fails, quoting the end of its stderr. */
int proc_run(const struct proc_spec *spec, struct proc_io *io, struct error *err);
void proc_io_free(struct proc_io *io);

/* An unnamed file holding @data, to give as stdin. Returns a descriptor or -1. */
int proc_input(const void *data, size_t length, struct error *err);
bool proc_installed(const char *program);
/* "exited with status 3" or "was killed by SIGSEGV", in static storage. */
const char *proc_describe_status(int status);
/* The last @lines lines of @text, as a pointer into it. */
const char *proc_tail(const char *text, size_t lines);

#endif
