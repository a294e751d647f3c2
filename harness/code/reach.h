/* Which functions are perf's own, and which case is known to run one. */
#ifndef HARNESS_CODE_REACH_H
#define HARNESS_CODE_REACH_H

#include "common/arch.h"
#include "common/base.h"

/* An image does not tell a function's source file, so this goes by its name. */
bool reach_is_perf(const char *function);
/* Options of "run" that reached @function on a stock kernel, or NULL. The caller frees them. */
char *reach_options(enum arch arch, const char *function);

#endif
