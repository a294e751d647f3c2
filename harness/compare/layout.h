/* The parts of a comparison for people, in their order. */
#ifndef HARNESS_COMPARE_LAYOUT_H
#define HARNESS_COMPARE_LAYOUT_H

#include "harness/compare/prose.h"

void layout_write(const struct prose *prose);

#endif
