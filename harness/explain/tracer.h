/* Follows the microbench's job "trace" with the debugger, and notes each instruction's address. */
#ifndef HARNESS_EXPLAIN_TRACER_H
#define HARNESS_EXPLAIN_TRACER_H

#include "common/address.h"
#include "harness/targets/target.h"

#define TRACER_STEPS_MAX 1000000

/*
 * Makes @visit in the exact guest. @trace gets the timed windows of the last marked sample.
 * With @ask_names, the guest then sends the symbols for them.
 */
int tracer_run(const struct visit *visit, bool ask_names, struct addresses *trace,
	       struct error *err);

#endif
