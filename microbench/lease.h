/*
 * The lock that keeps a lab host to one sweep. While the host is up it is a flock, which ends
 * with its holder. Across a reboot it is a lease, written in the same file, which runs out.
 * Leases count in uptime, since a host's clock can jump at a boot.
 */
#ifndef MICROBENCH_LEASE_H
#define MICROBENCH_LEASE_H

#include "common/error.h"

/* Set the first three fields, which it borrows, and zero the rest. */
struct lease {
	const char *token; /* the same for a sweep before and after a reboot */
	const char *owner; /* for those who wait */
	long seconds; /* how long a reboot may take; 0 if there will be none */

	const char *path;
	int fd; /* 0 when not held */
};

/* Takes the lock, or sets @holder to who has it. The caller frees that. */
int lease_claim(struct lease *lease, char **holder, struct error *err);
/* Starts the lease afresh, and puts it on the disk. */
int lease_renew(struct lease *lease, struct error *err);
/* With @keep, the lease runs on. Safe when not held. */
void lease_release(struct lease *lease, bool keep);

#endif
