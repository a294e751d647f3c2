/* Chooses the case to bisect when the user has not. */
#ifndef HARNESS_BISECT_WORST_H
#define HARNESS_BISECT_WORST_H

#include "harness/bisect/probe.h"

/* Measures @cases at both ends, and gives the name of the one that rose most, or NULL. */
char *worst_case(struct probe *probe, const struct strvec *cases, struct error *err);

#endif
