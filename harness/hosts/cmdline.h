/* The command line of a kernel on a lab host. */
#ifndef HARNESS_HOSTS_CMDLINE_H
#define HARNESS_HOSTS_CMDLINE_H

#include "common/base.h"

/*
 * Stands before our arguments, so that the next kexec, even by another sweep, can drop them.
 * The kernel takes a word with a dot for a module's parameter, and passes over it.
 */
#define CMDLINE_MARK "perfcost.append"

/* The host's own part of @running, with @append (may be NULL). The caller frees it. */
RETURNS_NONNULL char *cmdline_for_kexec(const char *running, const char *append);
/* The first word of @wanted that @running lacks, or NULL. The caller frees it. */
char *cmdline_find_missing(const char *running, const char *wanted);

#endif
