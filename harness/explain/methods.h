/* The two ways to a profile. Each fills in its unit, its tallies and its notes. */
#ifndef HARNESS_EXPLAIN_METHODS_H
#define HARNESS_EXPLAIN_METHODS_H

#include "harness/explain/explain.h"

/* @plan holds the case and its event sets. */
int stepping_profile(const struct testbed *testbed, struct plan *plan, bool lines,
		     struct breakdown *profile, struct error *err);
int sampling_profile(const struct testbed *testbed, struct plan *plan, struct breakdown *profile,
		     struct error *err);

#endif
