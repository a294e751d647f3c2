/* Drives a guest through QEMU's gdb stub, while its console is read and its health watched. */
#ifndef HARNESS_EXPLAIN_GDB_H
#define HARNESS_EXPLAIN_GDB_H

#include "common/address.h"
#include "harness/guest/guest.h"

/* Starts zeroed. */
struct gdb {
	struct guest *guest;
	int fd;
	struct strbuf input;
	struct strbuf reply;
	/* At the last stop. Both are 0 once the guest's stream has ended instead. */
	uint64_t pc;
	uint64_t argument; /* the register of a function's first argument */
};

/* Starts @guest, stopped. The caller calls gdb_close() and guest_stop(), after a failure too. */
int gdb_start(struct gdb *gdb, struct guest *guest, struct error *err);
void gdb_close(struct gdb *gdb);

/* Runs until one of @breakpoints, which it sets and clears. It must not stand at one. */
int gdb_run_to(struct gdb *gdb, const struct addresses *breakpoints, struct error *err);
/* Lets the guest go on for good. */
int gdb_resume(struct gdb *gdb, struct error *err);
/* One instruction. It takes no interrupt, and the guest's clock advances by one. */
int gdb_step(struct gdb *gdb, struct error *err);
int gdb_write_words(struct gdb *gdb, uint64_t address, const uint64_t *words, size_t count,
		    struct error *err);

#endif
