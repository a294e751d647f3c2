/* Where one call of a case spends its cost, on one kernel. */
#ifndef HARNESS_EXPLAIN_BREAKDOWN_H
#define HARNESS_EXPLAIN_BREAKDOWN_H

#include "common/address.h"
#include "harness/explain/symbols.h"
#include "harness/explain/tally.h"

#define STACK_SEPARATOR ';'

/* Starts zeroed; owns everything in it. Each tally adds up to @total. */
struct breakdown {
	char *kernel; /* its name */
	char *identity; /* ENV_IDENTITY, or NULL */
	char *append; /* the kernel arguments that were added, or NULL */
	const char *unit; /* static */
	bool stepped; /* every instruction was seen, and calls are known; else it was sampled */
	double total;
	struct tally functions; /* a function's own cost, without that of its callees */
	struct tally stacks; /* the same by call path, as in "outer;inner" */
	struct tally lines; /* by "function file:line"; empty unless asked for */
	struct strvec notes; /* sentences that a reader needs */
};

/* Removes each instruction that faulted. It runs again, and the guest's clock counts it once. */
void breakdown_drop_faults(struct addresses *trace, struct symbols *symbols);
/* Adds the instructions of @trace, in the order executed, and works out who called whom. */
void breakdown_add_trace(struct breakdown *profile, const struct addresses *trace,
			 struct symbols *symbols);
/* Adds one sample, whose call chain starts at the innermost frame. */
void breakdown_add_sample(struct breakdown *profile, const struct addresses *chain, double cost,
			  struct symbols *symbols);
/* Adds a cost that belongs to no function, under a name in brackets. */
void breakdown_add_other(struct breakdown *profile, const char *name, double cost);
void breakdown_free(struct breakdown *profile);

#endif
