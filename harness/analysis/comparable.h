/* For callers that have yet to include conditions.h and judge.h. */
#ifndef HARNESS_ANALYSIS_COMPARABLE_H
#define HARNESS_ANALYSIS_COMPARABLE_H

#include "harness/analysis/conditions.h"
#include "harness/analysis/judge.h"

#define env_differences(old, new, count) conditions_differences(old, new, CONDITION_EXPLAINS, count)

#endif
