/* All that `compare` has to say about two pools, and the formats that it can say it in. */
#ifndef HARNESS_COMPARE_OUTCOME_H
#define HARNESS_COMPARE_OUTCOME_H

#include "common/error.h"
#include "common/registry.h"
#include "harness/analysis/conditions.h"
#include "harness/analysis/config_diff.h"
#include "harness/analysis/floor.h"
#include "harness/analysis/scaling.h"
#include "harness/code/coverage.h"
#include "harness/explain/causes.h"

/* One family of cases, on both sides. */
struct scaling_change {
	struct scaling old;
	struct scaling new;
	bool moved; /* one of its cases is slower or faster */
};

/* Set what @comparison borrows, and the two flags; zero the rest. */
struct outcome {
	struct comparison comparison; /* worst first */
	bool unfolded; /* show every case */
	bool strict; /* see outcome_check() */

	struct causes rises; /* of the slower cases */
	struct causes falls;
	struct coverage coverage;
	struct config_diff config;
	char *damage; /* if not NULL: why some of those four could not be read */
	struct floor floor;
	struct scaling_change *scalings;
	size_t scaling_count;
	struct env_difference *differences;
	size_t difference_count;
};

void outcome_gather(struct outcome *outcome);
void outcome_free(struct outcome *outcome);

/*
 * A pass means judged. Fails, with the cause, if no case was judged, if a glob found no case, or
 * if a case that had a figure was skipped this time. If strict, it also fails on whatever else
 * was left open. A slower case is not a failure here.
 */
int outcome_check(const struct outcome *outcome, struct error *err);
/* "Regression", "Undecided" or "No regression found". */
const char *outcome_verdict(const struct outcome *outcome);
/* Adds that with its counts, as a sentence. */
void outcome_counts(const struct outcome *outcome, struct strbuf *out);
/* The same, and then what was not looked at. */
void outcome_headline(const struct outcome *outcome, struct strbuf *out);

struct compare_format {
	const char *name;
	/* If it is for people. Several comparisons can then follow one another. */
	const struct style *prose;
	void (*write)(const struct outcome *outcome, struct strbuf *out);
};

#define COMPARE_FORMAT(object) REGISTER(compare_formats, object)

/* NULL when there is none. */
const struct compare_format *compare_format_find(const char *name);

/* Adds the text. Gives 1 if a case is slower, and else the result of outcome_check(). */
int outcome_report(const struct outcome *outcome, const struct compare_format *format,
		   struct strbuf *out, struct error *err);

#endif
