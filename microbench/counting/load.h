/* Workloads whose behaviour is known, to count events under. */
#ifndef MICROBENCH_COUNTING_LOAD_H
#define MICROBENCH_COUNTING_LOAD_H

#include "common/error.h"

enum arena_kind {
	ARENA_NONE,
	ARENA_NEAR, /* data that fits in any first-level cache */
	ARENA_FAR, /* data that is several times the size of the largest cache */
	ARENA_CODE, /* a function on each of more pages than a TLB holds */
	ARENA_KINDS,
};

struct arena {
	char *base; /* NULL until prepared */
	size_t bytes; /* a power of two */
	size_t position; /* of the walk through it, which goes on from run to run */
};

struct load {
	const char *name;
	size_t operations; /* its usual size */
	enum arena_kind arena;
	void (*run)(struct arena *arena, size_t operations);
};

/* Starts zeroed. */
struct arenas {
	struct arena of[ARENA_KINDS];
};

/* Finds a load and prepares its arena, or gives NULL. */
const struct load *load_prepare(const char *name, struct arenas *arenas, struct error *err);
void load_run(const struct load *load, struct arenas *arenas, size_t multiple);
void arenas_free(struct arenas *arenas);

#endif
