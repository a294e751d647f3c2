/* Which kernel functions a case's cost is spent in. */
#ifndef HARNESS_EXPLAIN_EXPLAIN_H
#define HARNESS_EXPLAIN_EXPLAIN_H

#include "harness/explain/breakdown.h"
#include "harness/sweep/testbed.h"

/* It borrows everything. Only @case_name is needed. */
struct explain_request {
	const char *case_name; /* in full */
	const struct dict *event_sets; /* as from select_event_sets() */
	bool sample; /* sample an image on its target, in place of stepping it */
	bool lines; /* source lines too, which needs a vmlinux with debug info */
};

/*
 * A testbed with an image is stepped in the exact guest, whatever its target. One without
 * is always sampled on its target. The caller frees @profile, after a failure too.
 */
int explain_profile(const struct testbed *testbed, const struct explain_request *request,
		    struct breakdown *profile, struct error *err);

/* Starts zeroed. */
struct difference {
	struct breakdown before;
	struct breakdown after;
};

/* The caller frees @difference, after a failure too. */
int explain_difference(const struct testbed *before, const struct testbed *after,
		       const struct explain_request *request, struct difference *difference,
		       struct error *err);
void difference_free(struct difference *difference);

/* Appends a plain-text table of at most 76 columns: the functions that changed, largest first. */
void difference_format(const struct difference *difference, struct strbuf *out);
/* Stores it for the site. Only for kernels that were stepped. */
int difference_save(const struct difference *difference, const char *case_name,
		    const char *results_dir, struct error *err);

#endif
