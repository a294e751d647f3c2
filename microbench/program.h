/* A running program of the user's, and the other end of what perfcost.h says. */
#ifndef MICROBENCH_PROGRAM_H
#define MICROBENCH_PROGRAM_H

#include "common/program.h"

#include <sys/types.h>

/* Starts zeroed. */
struct program {
	const char *name;
	double patience_seconds;
	pid_t pid;
	int request_fd;
	int reply_fd;
	int output_fd;
	struct strbuf output; /* the end of what it printed */
};

struct program_sample {
	uint64_t ticks;
	uint64_t sleeps; /* in all of the turns */
};

/* Starts zeroed. */
struct program_listing {
	struct strvec names; /* of its cases, without "user/" */
	struct strvec
		places; /* "ADDRESS=FILE" for each file in PLAN_FILES_DIR that it has loaded */
};

/* Runs the program @number with none of its cases. The caller frees @listing. */
int program_list(const struct plan *plan, size_t number, struct program_listing *listing,
		 struct error *err);
void program_listing_free(struct program_listing *listing);
/* Runs it up to the loop of the case @name. The caller closes @program, after a failure too. */
int program_open(struct program *program, const struct plan *plan, size_t number, const char *name,
		 struct error *err);
/* Has it take @turns turns, and gives the last one's figure. */
int program_sample(struct program *program, uint32_t turns, struct program_sample *sample,
		   struct error *err);
/* Lets it run to its end. Its status must be 0: that is how it says that its calls worked. */
int program_finish(struct program *program, struct error *err);
void program_close(struct program *program);

#endif
