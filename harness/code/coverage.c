#include "harness/code/coverage.h"

#include "harness/code/fingerprint.h"
#include "harness/code/reach.h"
#include "harness/store/profile.h"

#include <string.h>

/* A stable release changes several hundred functions, and a patch series a few dozen. */
#define DISTANT_FUNCTIONS 100

static int load_newest(struct fingerprints *prints, const struct strvec *runs, struct error *err)
{
	for (size_t i = runs->count; i-- && !prints->count;) {
		fingerprints_free(prints);
		if (fingerprints_load(prints, runs->items[i], err))
			return -1;
	}
	return 0;
}

static int compare_uncovered(const void *a, const void *b)
{
	const struct uncovered *first = a;
	const struct uncovered *second = b;

	return second->perf - first->perf ?: strcmp(first->function, second->function);
}

static void add_uncovered(struct coverage *coverage, const struct profiles *profiles,
			  const char *function)
{
	bool perf = reach_is_perf(function);

	*ARRAY_PUSH(coverage->uncovered, coverage->uncovered_count) = (struct uncovered){
		.function = xstrdup(function),
		.perf = perf,
		.reach = perf ? reach_options(profiles->items[0].arch, function) : NULL,
	};
}

int coverage_find(struct coverage *coverage, const struct strvec *old_runs,
		  const struct strvec *new_runs, struct error *err)
{
	CLEANUP(fingerprints_free) struct fingerprints old = { 0 };
	CLEANUP(fingerprints_free) struct fingerprints new = { 0 };
	CLEANUP(profiles_free) struct profiles profiles = { 0 };

	if (load_newest(&old, old_runs, err) || load_newest(&new, new_runs, err) ||
	    (old.count && new.count &&profiles_load(&profiles, new_runs, err)))
		return -1;
	coverage->known = profiles.count;
	for (size_t i = 0; coverage->known && i < new.count; i++) {
		const struct fingerprint *now = &new.items[i];
		const struct fingerprint *before = fingerprints_find(&old, now->name);

		if (before && before->hash == now->hash)
			continue;
		coverage->changed++;
		if (!profiles_ran(&profiles, now->name))
			add_uncovered(coverage, &profiles, now->name);
	}
	coverage->distant = coverage->changed > DISTANT_FUNCTIONS;
	if (coverage->uncovered_count)
		qsort(coverage->uncovered, coverage->uncovered_count, sizeof(*coverage->uncovered),
		      compare_uncovered);
	return 0;
}

void coverage_free(struct coverage *coverage)
{
	for (size_t i = 0; i < coverage->uncovered_count; i++) {
		free(coverage->uncovered[i].function);
		free(coverage->uncovered[i].reach);
	}
	free(coverage->uncovered);
	*coverage = (struct coverage){ 0 };
}
