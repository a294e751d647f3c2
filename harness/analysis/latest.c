#include "harness/analysis/latest.h"

#include "common/case.h"
#include "common/text.h"
#include "harness/analysis/conditions.h"
#include "harness/analysis/judge.h"
#include "harness/analysis/load.h"

#include <string.h>

static const struct build *newest_build(const struct builds *builds, const char *name)
{
	for (size_t i = 0; i < builds->count; i++) {
		if (!strcmp(builds->items[i].name, name))
			return &builds->items[i];
	}
	return NULL;
}

void latest_names(const struct latest *latest, struct strvec *names)
{
	const struct builds *builds = latest->builds;
	const struct strvec *configured = latest->configured;

	if (builds->count && !strvec_has(configured, builds->items[0].name)) {
		strvec_push(names, builds->items[0].name);
		return;
	}
	for (size_t i = 0; i < configured->count; i++) {
		if (newest_build(builds, configured->items[i]))
			strvec_push(names, configured->items[i]);
	}
}

static bool share_a_case(const struct pool *old, const struct pool *new, const struct strvec *globs)
{
	for (size_t i = 0; i < old->count; i++) {
		const struct series *series = pool_find(new, old->series[i].name);

		if (series && series->status != STATUS_SKIPPED &&
		    case_selected(series->name, globs) && series_measured(&old->series[i]) &&
		    comparable_series(old, &old->series[i], new, series, NULL))
			return true;
	}
	return false;
}

struct search {
	const struct builds *builds;
	const struct build *subject;
	const struct strvec *globs;
	struct pool *old;
	const struct pool *new;
	struct error *err;
	int result;
};

static void try_build(struct search *search, const struct build *build)
{
	if (search->result || search->old->name || build == search->subject ||
	    !conditions_comparable(&build->env, &search->subject->env, NULL))
		return;
	search->result = pool_load_build(search->old, build, search->err);
	if (!search->result && !share_a_case(search->old, search->new, search->globs))
		pool_free(search->old);
}

static void try_name(struct search *search, const char *name)
{
	for (size_t i = 0; i < search->builds->count; i++) {
		if (text_equal(search->builds->items[i].name, name))
			try_build(search, &search->builds->items[i]);
	}
}

static void try_previous(struct search *search, const struct strvec *configured)
{
	const struct build *end = search->builds->items + search->builds->count;
	size_t place = 0;
	bool listed;

	while (place < configured->count && strcmp(configured->items[place], search->subject->name))
		place++;
	listed = place < configured->count;
	while (listed && place--)
		try_name(search, configured->items[place]);
	/* Kernels further down the file are compared with this one, and not this with them. */
	for (const struct build *build = search->subject + 1; build < end; build++) {
		if (!listed || !strvec_has(configured, build->name))
			try_build(search, build);
	}
}

int latest_pair(const struct latest *latest, const char *name, struct pool *old, struct pool *new,
		struct error *err)
{
	struct search search = {
		.builds = latest->builds,
		.subject = newest_build(latest->builds, name),
		.globs = latest->globs,
		.old = old,
		.new = new,
		.err = err,
	};

	if (!search.subject)
		return error_set(err, "\"%s\" has no runs in the store; measure it first", name);
	if (pool_load_build(new, search.subject, err))
		return -1;
	try_name(&search, latest->baseline);
	try_name(&search, name);
	if (!text_equal(name, latest->baseline))
		try_previous(&search, latest->configured);
	return search.result;
}
