/* Fixed and per-event cost. */
#ifndef HARNESS_COMPARE_GROWTH_H
#define HARNESS_COMPARE_GROWTH_H

#include "harness/compare/prose.h"

void growth_write(const struct prose *prose);

#endif
