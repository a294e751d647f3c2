#include "plot/figures/flames.h"

#include <math.h>

/* A kind of frame. The styles are a heat map's. */
struct shade {
	const char *name;
	unsigned int style;
};

enum {
	PLAIN,
	EXPENSIVE,
	PLAIN_SHADES
};
enum {
	NEW,
	DEARER,
	SAME,
	CHEAPER,
	GONE,
	CHANGE_SHADES
};

static const struct shade plain_shades[] = {
	[PLAIN] = { "function", STYLE_HEAT_SAME + 1 },
	[EXPENSIVE] = { "with atomics, MSR accesses or the like", STYLE_HEAT_SAME + 3 },
};

static const struct shade change_shades[] = {
	[NEW] = { "new call", STYLE_HEAT_SAME + 3 }, [DEARER] = { "dearer", STYLE_HEAT_SAME + 2 },
	[SAME] = { "same", STYLE_HEAT_SAME },	     [CHEAPER] = { "cheaper", STYLE_HEAT_SAME - 2 },
	[GONE] = { "gone", STYLE_HEAT_SAME - 3 },
};

static double operation_sum(const struct frame *frame)
{
	double sum = 0;

	for (size_t i = 0; i < OPERATION_KINDS; i++)
		sum += frame->operations[i];
	return sum;
}

static size_t shade_of(const struct frame *frame, bool differential)
{
	double change = frame->new - frame->old;

	if (!differential)
		return operation_sum(frame) > 0 ? EXPENSIVE : PLAIN;
	if (isnan(change))
		return isnan(frame->old) ? NEW : GONE;
	if (change == 0)
		change = operation_sum(frame);
	return change > 0 ? DEARER : change < 0 ? CHEAPER : SAME;
}

static double known(double cost)
{
	return isnan(cost) ? 0 : cost;
}

static char *describe(const struct frame *frame, bool differential)
{
	AUTO_FREE char *operations = page_operations_text(frame->operations, differential);
	struct strbuf text = { 0 };

	strbuf_addf(&text, "%s\n%s, itself ", frame->function, markup_number(frame->total).text);
	if (differential && frame->old != frame->new)
		strbuf_addf(&text, "%s → ", markup_number(known(frame->old)).text);
	strbuf_addf(&text, "%s%s%s", markup_number(known(frame->new)).text, *operations ? "\n" : "",
		    operations);
	return strbuf_detach(&text);
}

static void add_frame(struct graph *graph, const struct frame *frame, bool differential)
{
	double value = differential ? known(frame->new) - known(frame->old) : frame->total;
	struct point *point =
		graph_add_point(graph, frame->function, figures_from_samples(&value, 1));

	point->row = frame->depth;
	point->low = frame->start;
	point->high = frame->start + frame->width;
	point->hover = describe(frame, differential);
}

static void add_flame(struct page *page, struct figure *figure, const struct flame *flame,
		      bool differential)
{
	const struct shade *shades = differential ? change_shades : plain_shades;

	figure->graph.kind = GRAPH_FLAME;
	for (size_t shade = 0; shade < (differential ? CHANGE_SHADES : PLAIN_SHADES); shade++) {
		graph_add_layer(&figure->graph, shades[shade].name, shades[shade].style);
		for (size_t i = 0; i < flame->count; i++) {
			if (shade_of(&flame->frames[i], differential) == shade)
				add_frame(&figure->graph, &flame->frames[i], differential);
		}
	}
	page_add_figure(page, figure);
}

void figure_case_flame(struct page *page, const struct track *track, const struct history *history)
{
	struct figure figure = { .graph.unit = history->unit };
	const char *kernel;

	if (!history->flame.count)
		return;
	kernel = track->kernels[history_newest(history)].name;
	figure.name = xasprintf("%s.flame.%s", track->slug.text, history->slug.text);
	figure.title = xstrdup("Flame graph");
	figure.remark = xasprintf("one call in %s", kernel);
	figure.graph.heading = xasprintf("%s in %s", history->name, kernel);
	add_flame(page, &figure, &history->flame, false);
}

void figure_step_flame(struct page *page, const struct track *track, const struct case_step *step)
{
	const struct history *history = step->history;
	const struct track_kernel *after = &track->kernels[step->step.after];
	struct figure figure = { .graph.unit = history->unit };

	if (!step->flame.count)
		return;
	figure.name =
		xasprintf("%s.diff.%s@%s", track->slug.text, history->slug.text, after->slug.text);
	figure.title = xstrdup("Differential flame graph");
	figure.remark = xstrdup(
		"each function is coloured by its own cost, and as wide as on its dearer side");
	figure.graph.heading = xasprintf("%s from %s to %s", history->name,
					 track->kernels[step->step.before].name, after->name);
	add_flame(page, &figure, &step->flame, true);
}
