/*
 * Per-function differences between two kernels, kept in the store for the site to show.
 * Each is one file, named after its key, so stores still merge by copying.
 */
#ifndef HARNESS_STORE_EXPLANATION_H
#define HARNESS_STORE_EXPLANATION_H

#include "common/error.h"

/* No kernel's folder can have this name: see path_component(). */
#define EXPLANATIONS_DIR "@explanations"

/* It borrows its strings. */
struct explanation_key {
	const char *old_identity; /* ENV_IDENTITY */
	const char *new_identity;
	const char *case_name;
	const char *old_append; /* ENV_APPEND, or NULL */
	const char *new_append;
};

/* The instructions that one call of the case spends in a function. */
struct explanation_row {
	char *function;
	double old;
	double new;
};

/* Starts zeroed; owns its rows. */
struct explanation {
	struct explanation_row *rows;
	size_t count;
};

void explanation_add(struct explanation *explanation, const char *function, double old, double new);
void explanation_free(struct explanation *explanation);

/* Replaces an earlier one with the same key, whole or not at all. */
int explanation_save(const char *results_dir, const struct explanation_key *key,
		     const struct explanation *explanation, struct error *err);
/*
 * Gives the rows with the largest changes first, and none if nothing is stored. One saved with
 * the kernels the other way round is found too. The caller frees it, after a failure too.
 */
int explanation_load(const char *results_dir, const struct explanation_key *key,
		     struct explanation *explanation, struct error *err);

#endif
