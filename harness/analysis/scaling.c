#include "harness/analysis/scaling.h"

#include <stdlib.h>
#include <string.h>

/* How far above the middle cost the straight line between the two ends must pass. */
#define SAG_EXACT 1.15
#define SAG_TIMED 1.35
#define POINTS_MAX 64

static double slope(const double *counts, const double *costs, size_t from, size_t to)
{
	return (costs[to] - costs[from]) / (counts[to] - counts[from]);
}

/* Theil and Sen's line, which one odd count cannot tilt: a lone event often has a fast path. */
static struct fit fit_line(const double *counts, const double *costs, size_t points)
{
	double *values = xcalloc(points * points, sizeof(*values));
	struct fit fit = { 0 };
	size_t pairs = 0;

	for (size_t to = 1; to < points; to++) {
		for (size_t from = 0; from < to; from++)
			values[pairs++] = slope(counts, costs, from, to);
	}
	fit.per_event = values_median(values, pairs);
	for (size_t i = 0; i < points; i++)
		values[i] = costs[i] - fit.per_event * counts[i];
	fit.fixed = values_median(values, points);
	free(values);
	return fit;
}

struct fit scaling_fit(const double *counts, const double *costs, size_t points, bool exact)
{
	size_t middle = (points - 1) / 2;
	size_t last = points - 1;
	double chord = costs[0] + slope(counts, costs, 0, last) * (counts[middle] - counts[0]);
	struct fit fit;

	if (costs[last] <= costs[0] || chord <= costs[middle] * (exact ? SAG_EXACT : SAG_TIMED))
		return fit_line(counts, costs, points);
	fit = fit_line(counts, costs, 2);
	fit.superlinear = true;
	fit.bend = (unsigned int)counts[last - 1];
	fit.late_per_event = slope(counts, costs, last - 1, last);
	return fit;
}

struct family {
	struct scaling scaling;
	bool exact;
	size_t points;
	double counts[POINTS_MAX];
	double old[POINTS_MAX];
	double new[POINTS_MAX];
};

static bool belongs(const struct family *family, const struct case_id *id, const char *unit)
{
	const struct case_id *own = &family->scaling.family;

	return family->points && family->points < POINTS_MAX && id->n > own->n &&
	       !strcmp(own->bench, id->bench) && !strcmp(own->events, id->events) &&
	       !strcmp(own->shape, id->shape) && !strcmp(own->variant, id->variant) &&
	       !strcmp(family->scaling.unit, unit);
}

static void add_point(struct family *family, const struct case_id *id,
		      const struct comparison_row *row)
{
	family->scaling.family = *id;
	family->scaling.unit = row->unit;
	family->scaling.moved |= verdict_is_alarm(row->change.verdict);
	family->exact = row->new->exact;
	family->counts[family->points] = id->n;
	family->old[family->points] = row->change.old;
	family->new[family->points++] = row->change.new;
}

static struct scaling *finish(struct family *family, struct scaling *list, size_t *count)
{
	struct scaling *scaling = &family->scaling;

	if (family->points >= 2) {
		scaling->old =
			scaling_fit(family->counts, family->old, family->points, family->exact);
		scaling->new =
			scaling_fit(family->counts, family->new, family->points, family->exact);
		*ARRAY_PUSH(list, *count) = *scaling;
	}
	*family = (struct family){ 0 };
	return list;
}

struct scaling *scaling_list(const struct comparison *comparison, size_t *count)
{
	struct family family = { 0 };
	struct scaling *list = NULL;

	*count = 0;
	for (size_t i = 0; i < comparison->count; i++) {
		const struct comparison_row *row = &comparison->rows[i];
		struct case_id id;

		/* With no event at all, a call takes another path. */
		if (row->kind != ROW_COMPARED || unit_is_share(row->unit) ||
		    !case_parse(row->name, &id) || !id.n)
			continue;
		if (!belongs(&family, &id, row->unit))
			list = finish(&family, list, count);
		add_point(&family, &id, row);
	}
	return finish(&family, list, count);
}

char *scaling_name(const struct scaling *scaling)
{
	const struct case_id *id = &scaling->family;

	return xasprintf("%s/%s/n/%s%s%s", id->bench, id->events, id->shape,
			 id->variant[0] ? "/" : "", id->variant);
}
