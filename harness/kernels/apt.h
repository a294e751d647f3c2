/* Kernel packages from this machine's apt sources, fetched with state of our own and no root. */
#ifndef HARNESS_KERNELS_APT_H
#define HARNESS_KERNELS_APT_H

#include "harness/kernels/kernel.h"

/* Whether @text is PACKAGE or PACKAGE=VERSION. */
bool apt_is_package(const char *text);

/*
 * Follows a meta-package, downloads and unpacks. A package that the sources do not have fails
 * with ERROR_BAD_KERNEL. With a NULL @arch, the package's name decides, or else this machine.
 */
int apt_prepare(struct kernel *kernel, const char *package, const enum arch *arch,
		struct progress *progress, struct error *err);

#endif
