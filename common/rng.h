/* Seeded pseudo-random numbers (SplitMix64), the same on every machine. */
#ifndef COMMON_RNG_H
#define COMMON_RNG_H

#include "common/base.h"

struct rng {
	uint64_t state; /* the seed; any value will do */
};

static inline uint64_t rng_next(struct rng *rng)
{
	uint64_t z = rng->state += 0x9e3779b97f4a7c15;

	z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
	z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
	return z ^ (z >> 31);
}

static inline size_t rng_below(struct rng *rng, size_t bound)
{
	return (size_t)(rng_next(rng) % bound);
}

/* Strictly between 0 and 1. */
static inline double rng_uniform(struct rng *rng)
{
	return ((double)(rng_next(rng) >> 12) + 0.5) * 0x1p-52;
}

#endif
