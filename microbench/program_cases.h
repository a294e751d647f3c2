/* Which cases the plan's programs have. Only they can tell, and only where they can run. */
#ifndef MICROBENCH_PROGRAM_CASES_H
#define MICROBENCH_PROGRAM_CASES_H

#include "common/program.h"

/* Asks each program, expands PROGRAM_ANY_CASE in @plan, and tells the harness to do the same. */
int program_cases_expand(struct plan *plan, struct error *err);
/* The number of the program that has the case user/@name, or -1. */
long program_cases_owner(const struct plan *plan, const char *name);

#endif
