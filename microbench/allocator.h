/* Keeps the state of the exact guest's slab allocator out of the figures. */
#ifndef MICROBENCH_ALLOCATOR_H
#define MICROBENCH_ALLOCATOR_H

#include "microbench/bench.h"

/* Call before each sample. It does nothing unless instructions are being counted. */
void allocator_prepare(const struct bench *bench, const struct trial *trial);

#endif
