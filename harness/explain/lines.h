/* Source lines, from a vmlinux's debug info. */
#ifndef HARNESS_EXPLAIN_LINES_H
#define HARNESS_EXPLAIN_LINES_H

#include "harness/explain/breakdown.h"
#include "harness/kernels/kernel.h"

/* Fails, with the remedy, unless @kernel has debug info. */
int lines_check(const struct kernel *kernel, struct error *err);
/* Fills profile->lines with the instructions of @trace. */
int lines_add_trace(struct breakdown *profile, const struct kernel *kernel,
		    const struct addresses *trace, struct symbols *symbols, struct error *err);

#endif
