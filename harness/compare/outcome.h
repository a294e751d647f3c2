/* All that `compare` has to say about two pools, and the formats that it can say it in. */
#ifndef HARNESS_COMPARE_OUTCOME_H
#define HARNESS_COMPARE_OUTCOME_H

#include "common/error.h"
#include "common/registry.h"
#include "harness/analysis/conditions.h"
#include "harness/analysis/floor.h"
#include "harness/analysis/scaling.h"

/* One family of cases, on both sides. */
struct scaling_change {
	struct scaling old;
	struct scaling new;
	bool moved; /* one of its cases is slower or faster */
};

/* Set the first four fields of @comparison, and @unfolded; zero the rest. */
struct outcome {
	struct comparison comparison; /* worst first */
	bool unfolded; /* show every case */

	struct floor floor;
	struct scaling_change *scalings;
	size_t scaling_count;
	struct env_difference *differences;
	size_t difference_count;
};

void outcome_gather(struct outcome *outcome);
/* Fails, with the reason, if not one case could be compared. */
int outcome_check(const struct outcome *outcome, struct error *err);
void outcome_free(struct outcome *outcome);

struct compare_format {
	const char *name;
	bool prose; /* for people: several comparisons can follow one another */
	void (*write)(const struct outcome *outcome, struct strbuf *out);
};

#define COMPARE_FORMAT(object) REGISTER(compare_formats, object)

/* NULL when there is none. */
const struct compare_format *compare_format_find(const char *name);

#endif
