#include "plot/figures/across.h"

#include "plot/figures/hover.h"
#include "plot/model/family.h"

#include <math.h>
#include <stdlib.h>

/* Kernels in a row that lie on one curve. */
struct stretch {
	size_t first;
	size_t last;
	double weight; /* its claim to a colour */
};

static struct point *add_kernel(struct graph *graph, const struct track *track, size_t kernel,
				const struct series *series)
{
	struct point *point = graph_add_point(graph, track->kernels[kernel].name, series->figures);

	point->column = graph->columns.count;
	point->link = page_kernel_url(track, kernel);
	strvec_push(&graph->columns, track->kernels[kernel].short_name);
	return point;
}

static void add_history_point(struct graph *graph, const struct track *track,
			      const struct history *history, size_t kernel)
{
	const struct series *series = history_figure(history, kernel);
	const struct step *step = history_step_at(history, kernel);
	struct point *point = add_kernel(graph, track, kernel, series);
	char *value = hover_value(track->kernels[kernel].name, series);

	for (size_t i = 0; i < series->count; i++) {
		point->low = fmin(point->low, series->values[i]);
		point->high = fmax(point->high, series->values[i]);
	}
	if (step) {
		point->note = xstrdup(
			page_change_text(history->unit, step->change.old, step->change.new).text);
		point->worse = step->change.verdict == VERDICT_SLOWER;
	}
	if (point->low < point->high)
		point->hover =
			xasprintf("%s\n%zu runs, from %s to %s", value, series->count,
				  markup_number(point->low).text, markup_number(point->high).text);
	else
		point->hover = xstrdup(value);
	free(value);
}

void figure_history(struct page *page, const struct track *track, const struct history *history,
		    bool headline)
{
	struct figure figure = {
		.name = xasprintf("%s.history.%s", track->slug.text, history->slug.text),
		.title = xstrdup(headline ? history->name : "History"),
		.link = headline ? page_case_url(track, history) : NULL,
		.graph = { .kind = GRAPH_HISTORY, .unit = history->unit },
	};

	for (size_t i = 0; i < track->kernel_count && history->measured > !headline; i++) {
		if (history_figure(history, i))
			add_history_point(&figure.graph, track, history, i);
	}
	figure.graph.heading = xasprintf("%s (%s)", history->name, track->title);
	if (!headline)
		figure.remark = xstrdup("median by kernel");
	page_add_figure(page, &figure);
}

void figure_kernel_boxes(struct page *page, const struct track *track,
			 const struct history *history)
{
	struct figure figure = {
		.name = xasprintf("%s.boxes.%s", track->slug.text, history->slug.text),
		.title = xstrdup("Single calls"),
		.remark = xstrdup(BOX_REMARK),
		.graph = { .kind = GRAPH_BOXES, .unit = history->unit },
	};

	for (size_t i = 0; i < track->kernel_count; i++) {
		const struct series *series = history_figure(history, i);

		if (series)
			add_kernel(&figure.graph, track, i, series)->hover =
				hover_spread(track->kernels[i].name, series);
	}
	figure.graph.heading = xasprintf("%s, single calls (%s)", history->name, track->title);
	page_add_figure(page, &figure);
}

/* The largest ratio between the two kernels' figures, as a logarithm. 0 if they are the same. */
static double curve_distance(const struct sweep_line *line, size_t a, size_t b)
{
	double distance = 0;

	for (size_t i = 0; i < line->count; i++) {
		const struct series *x = history_figure(line->members[i].history, a);
		const struct series *y = history_figure(line->members[i].history, b);

		if (x && y && x->figures.median != y->figures.median)
			distance = fmax(distance, fabs(log(x->figures.median / y->figures.median)));
		else if (!x != !y)
			distance = fmax(distance, 1e-9);
	}
	return distance;
}

static struct stretch *find_stretches(const struct track *track, const struct sweep_line *line,
				      size_t *count)
{
	struct stretch *stretches = NULL;

	for (size_t kernel = 0; kernel < track->kernel_count; kernel++) {
		double distance = INFINITY;

		if (!sweep_line_figures(line, kernel))
			continue;
		if (*count)
			distance = curve_distance(line, stretches[*count - 1].last, kernel);
		if (*count && distance == 0)
			stretches[*count - 1].last = kernel;
		else
			*ARRAY_PUSH(stretches, *count) =
				(struct stretch){ kernel, kernel, distance };
	}
	if (*count)
		stretches[*count - 1].weight = INFINITY;
	return stretches;
}

/* Where colours are too few, they go to the oldest, the newest and those that moved most. */
static bool has_colour(const struct stretch *stretches, size_t count, size_t index)
{
	size_t ahead = 0;

	for (size_t i = 0; i < count; i++)
		ahead += stretches[i].weight > stretches[index].weight ||
			 (stretches[i].weight == stretches[index].weight && i > index);
	return count <= STYLE_COLOURS || ahead < STYLE_COLOURS - 2;
}

static void add_stretch(struct graph *graph, const struct track *track,
			const struct sweep_line *line, const struct stretch *stretch,
			unsigned int style)
{
	const char *first = track->kernels[stretch->first].short_name;
	char *name = stretch->first == stretch->last ?
			     xstrdup(first) :
			     xasprintf("%s to %s", first, track->kernels[stretch->last].short_name);

	graph_add_layer(graph, name, style);
	for (size_t i = 0; i < line->count; i++) {
		const struct history *history = line->members[i].history;
		const struct series *series = history_figure(history, stretch->first);
		struct point *point;
		char *what;

		if (!series)
			continue;
		point = graph_add_point(graph, name, series->figures);
		point->x = line->members[i].x;
		if (style == STYLE_BACKGROUND)
			continue;
		what = xasprintf("%s\n%s", history->name, name);
		point->hover = hover_value(what, series);
		point->link = page_case_url(track, history);
		free(what);
	}
	free(name);
}

void figure_kernel_curves(struct page *page, const struct track *track,
			  const struct history *history)
{
	const struct sweep_line *line = history->line;
	struct figure figure = { .graph = { .kind = GRAPH_CURVES, .unit = history->unit } };
	struct stretch *stretches;
	unsigned int style = 0;
	size_t count = 0;

	if (!line || line->count < 2)
		return;
	figure.name =
		xasprintf("%s.sweep.%s", track->slug.text, line->members[0].history->slug.text);
	figure.title = xstrdup(line->pattern);
	figure.graph.heading = xasprintf("%s (%s)", line->pattern, track->title);
	figure.graph.x_label = history->family->x_label;
	stretches = find_stretches(track, line, &count);
	for (size_t i = 0; i < count; i++)
		add_stretch(&figure.graph, track, line, &stretches[i],
			    has_colour(stretches, count, i) ? ++style : STYLE_BACKGROUND);
	figure.remark = xasprintf("against %s, by kernel%s", figure.graph.x_label,
				  style < count ? "; the others are grey" : "");
	page_add_figure(page, &figure);
	free(stretches);
}
