/* The cases of a comparison, for scripts. */
#ifndef HARNESS_COMPARE_ROWS_H
#define HARNESS_COMPARE_ROWS_H

#include "harness/compare/outcome.h"
#include "harness/util/json.h"

json_t *rows_json(const struct outcome *outcome);

#endif
