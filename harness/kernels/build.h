/* A kernel from a git revision or a working tree, built in the cache. */
#ifndef HARNESS_KERNELS_BUILD_H
#define HARNESS_KERNELS_BUILD_H

#include "harness/kernels/kernel.h"

/* Fills the zeroed @kernel. A tree that has been built alike before is not built again. */
int build_prepare(struct kernel *kernel, const struct kernel_spec *spec, enum arch arch,
		  struct progress *progress, struct error *err);

#endif
