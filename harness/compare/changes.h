/* The cases, worst first. */
#ifndef HARNESS_COMPARE_CHANGES_H
#define HARNESS_COMPARE_CHANGES_H

#include "harness/compare/prose.h"

void changes_write(const struct prose *prose);

#endif
