/* From code addresses to the names of functions. */
#ifndef HARNESS_EXPLAIN_SYMBOLS_H
#define HARNESS_EXPLAIN_SYMBOLS_H

#include "common/error.h"
#include "common/strbuf.h"

/* Rows for code that is in no kernel function. */
#define SYMBOL_USER "[user space]"
#define SYMBOL_VDSO "[vdso]"
#define SYMBOL_UNKNOWN "[unknown]"

struct symbol {
	uint64_t address;
	char *name; /* without a compiler's suffix */
	bool fragment; /* it had a suffix such as .part.0 or .cold: a piece split off a function */
};

/* Starts zeroed; owns everything in it. */
struct symbols {
	struct symbol *items;
	size_t count;
	bool sorted;
};

void symbols_add(struct symbols *symbols, uint64_t address, const char *name);
int symbols_load(struct symbols *symbols, const char *vmlinux, struct error *err);
/* Takes a microbench's "symbol" record, and passes over any other. */
void symbols_take_record(struct symbols *symbols, const struct strvec *record);

/* Of several names for one address it always gives the same. Valid until the next add. */
RETURNS_NONNULL const struct symbol *symbols_find(struct symbols *symbols, uint64_t address);
void symbols_free(struct symbols *symbols);

#endif
