/* The functions that account for the changed cases, and the changed ones that no case ran. */
#ifndef HARNESS_COMPARE_FUNCTIONS_H
#define HARNESS_COMPARE_FUNCTIONS_H

#include "harness/compare/prose.h"

/* Follows the headline directly. */
void functions_write(const struct prose *prose);
/* Whether that writes anything. */
bool functions_are_listed(const struct outcome *outcome);

#endif
