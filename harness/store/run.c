#include "harness/store/run.h"

#include "common/case.h"

#include <stdlib.h>
#include <string.h>

void run_add(struct run *run, struct result *result)
{
	*ARRAY_PUSH(run->results, run->count) = *result;
	*result = (struct result){ 0 };
}

static int compare_results(const void *a, const void *b)
{
	const struct result *x = a;
	const struct result *y = b;

	if (strcmp(x->name, y->name))
		return case_compare(x->name, y->name);
	return (x->round > y->round) - (x->round < y->round);
}

void run_sort(struct run *run)
{
	/* A stored run is in order already, and finding that out is much cheaper. */
	for (size_t i = 1; i < run->count; i++) {
		if (compare_results(&run->results[i - 1], &run->results[i]) > 0) {
			qsort(run->results, run->count, sizeof(*run->results), compare_results);
			return;
		}
	}
}

void run_free(struct run *run)
{
	for (size_t i = 0; i < run->count; i++)
		result_free(&run->results[i]);
	free(run->results);
	dict_free(&run->env);
	free(run->kernel);
	free(run->path);
	*run = (struct run){ 0 };
}
