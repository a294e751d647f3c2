/* The order of kernels in a history. */
#ifndef HARNESS_ANALYSIS_ORDER_H
#define HARNESS_ANALYSIS_ORDER_H

#include "harness/analysis/pool.h"

/* Like strcmp(): 6.9 before 6.10-rc1 before 6.10 before 6.10.1, and 6.1.0-9 before 6.1.0-10. */
int order_versions(const char *a, const char *b);

/*
 * Oldest kernel first: by release (or by name without one), with builds from git in the order of
 * their commits, and otherwise equal kernels in the order in which they were measured.
 */
void order_pools(struct pool *pools, size_t count);

#endif
