/*
 * Temporary folders that outlive nobody. The owner holds a lock on its folder,
 * so whoever next opens one in the same place can remove those of the dead.
 */
#ifndef HARNESS_UTIL_SCRATCH_H
#define HARNESS_UTIL_SCRATCH_H

#include "common/error.h"

struct scratch {
	char *path; /* NULL when not open */
	int lock_fd;
};

/* Makes a hidden folder in @parent, creating that too. NULL means a private one in $TMPDIR. */
int scratch_open(struct scratch *scratch, const char *parent, struct error *err);
/* Renames the folder to @dest, on the same file system. If that exists, errno is EEXIST. */
int scratch_publish(struct scratch *scratch, const char *dest, struct error *err);
/* Removes the folder unless it was published. Safe on a zeroed struct. */
void scratch_close(struct scratch *scratch);

/* Writes a file by way of a scratch folder: others see the old one or the new one, never a part. */
int file_replace(const char *path, const void *data, size_t length, struct error *err);

#endif
