/* All that `compare` has to say about two pools, and the formats that it can say it in. */
#ifndef HARNESS_COMPARE_ACCOUNT_H
#define HARNESS_COMPARE_ACCOUNT_H

#include "common/error.h"
#include "common/registry.h"
#include "harness/analysis/comparable.h"
#include "harness/analysis/floor.h"
#include "harness/analysis/scaling.h"

/* Set the first four fields of @comparison, and @unfolded; zero the rest. */
struct account {
	struct comparison comparison; /* worst first */
	bool unfolded; /* show every case */

	struct floor floor;
	struct scaling *scalings;
	size_t scaling_count;
	struct env_difference *differences;
	size_t difference_count;
};

void account_gather(struct account *account);
/* Fails, with the reason, if not one case could be compared. */
int account_check(const struct account *account, struct error *err);
void account_free(struct account *account);

struct compare_format {
	const char *name;
	bool prose; /* for people: several comparisons can follow one another */
	void (*write)(const struct account *account, struct strbuf *out);
};

#define COMPARE_FORMAT(object) REGISTER(compare_formats, object)

/* NULL when there is none. */
const struct compare_format *compare_format_find(const char *name);

#endif
