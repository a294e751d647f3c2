/* Whether the figures of two runs or pools measure the same thing, from their environments. */
#ifndef HARNESS_ANALYSIS_COMPARABLE_H
#define HARNESS_ANALYSIS_COMPARABLE_H

#include "harness/analysis/pool.h"

/*
 * False if architecture, target, machine or boot recipe differ; then the reason is added to
 * @why, which may be NULL. What one side does not record is taken to agree.
 */
bool comparable_envs(const struct dict *old, const struct dict *new, struct strbuf *why);
/* The same for one case that both pools have, which also needs one unit and one event set. */
bool comparable_series(const struct pool *old_pool, const struct series *old,
		       const struct pool *new_pool, const struct series *new, struct strbuf *why);

/* Something that differs and may explain a change. It owns nothing. */
struct env_difference {
	const char *what; /* "compiler", "command line" */
	const char *old;
	const char *new;
	const char *separator; /* between the parts, if the values are lists */
};

/* Compiler, config, command line, mitigations and the like. The caller frees the array. */
struct env_difference *env_differences(const struct dict *old, const struct dict *new,
				       size_t *count);

#endif
