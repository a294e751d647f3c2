/* Reads both sides' profiles, to say where the changed cases changed. */
#ifndef HARNESS_COMPARE_REASONS_H
#define HARNESS_COMPARE_REASONS_H

#include "harness/compare/outcome.h"

/* Finds the causes, names the function in each row's reason, and orders the config's options. */
int reasons_find(struct outcome *outcome, struct error *err);

#endif
