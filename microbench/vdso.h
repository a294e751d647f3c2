/* The vDSO's clock_gettime, called directly so that no libc wrapper is in a window. */
#ifndef MICROBENCH_VDSO_H
#define MICROBENCH_VDSO_H

#include "common/base.h"

#include <time.h>

/* libc's until vdso_find() succeeds. Returns 0 on success. */
extern int (*vdso_clock_gettime)(clockid_t clock, struct timespec *now);

/* False on a kernel without a vDSO. */
bool vdso_find(void);

#endif
