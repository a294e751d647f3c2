/* What is known of each revision's level, and how many more runs a question about it needs. */
#ifndef HARNESS_BISECT_EVIDENCE_H
#define HARNESS_BISECT_EVIDENCE_H

#include "common/error.h"
#include "harness/analysis/verdict.h"

#define MAX_RUNS_DEFAULT 32
#define MAX_RUNS_LEAST 4

/* All that a search asks of the world. ERROR_BAD_KERNEL makes it skip the revision. */
struct evidence_ops {
	/* Makes a revision ready. Sets @twin to one made ready before if the image is the same. */
	int (*prepare)(void *context, size_t revision, size_t *twin, struct error *err);
	/* Gives run number @run of a revision that is ready. Numbers rise from 0. */
	int (*measure)(void *context, size_t revision, size_t run, double *value,
		       struct error *err);
	/* Says how many revisions are suspects, before the next one is tried. May be NULL. */
	void (*narrowed)(void *context, size_t suspects);
};

/* Set the first four fields, zero the rest, and call evidence_open(). */
struct evidence {
	const struct evidence_ops *ops;
	void *context;
	const struct criteria *criteria;
	size_t max_runs; /* of one revision, and as many again to confirm a culprit */

	struct observations *revisions;
	size_t count;
	size_t *measured; /* the revisions that have runs of their own */
	size_t measured_count;
	size_t runs;
};

void evidence_open(struct evidence *evidence, size_t revision_count);
void evidence_free(struct evidence *evidence);

/* Sees to it that a revision is known or skipped. For a new skip, @err has the reason. */
int evidence_visit(struct evidence *evidence, size_t revision, struct error *err);
bool evidence_known(const struct evidence *evidence, size_t revision);
bool evidence_skipped(const struct evidence *evidence, size_t revision);

/* The functions below take known revisions. */
double evidence_level(const struct evidence *evidence, size_t revision);

/* How hard to try for a verdict. On an exact target, none needs another run. */
enum effort {
	EFFORT_GLANCE, /* use the runs that there are */
	EFFORT_SCREEN, /* add runs while the change looks as large as the threshold */
	EFFORT_SETTLE, /* add runs until there is a verdict */
	EFFORT_CONFIRM, /* the same, and heed only runs that are made now */
};

struct question {
	size_t old;
	size_t new;
	double threshold_pct;
	enum effort effort;
};

int evidence_compare(struct evidence *evidence, const struct question *question,
		     struct change *change, struct error *err);

/* Sets @nearer_new if the level of @middle lies on the side of @new, rather than of @old. */
int evidence_side(struct evidence *evidence, size_t old, size_t middle, size_t new,
		  bool *nearer_new, struct error *err);

static inline bool change_is_real(const struct change *change)
{
	return change->verdict == VERDICT_SLOWER || change->verdict == VERDICT_FASTER;
}

#endif
