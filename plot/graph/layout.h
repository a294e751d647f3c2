/*
 * Sizes, ranges and ticks. They are fixed here and not left to gnuplot, which has to guess how
 * wide text is, and so that the areas that answer to hovering can be laid over its drawing.
 */
#ifndef PLOT_GRAPH_LAYOUT_H
#define PLOT_GRAPH_LAYOUT_H

#include "plot/graph/axis.h"
#include "plot/graph/graph.h"

/* The strip at the top that holds the heading. A page has its own, and crops this one. */
#define HEADING_PX 24
/* A history has this much room above its plot, for a second line of notes. */
#define NOTE_LINE_PX 14

struct legend_entry {
	size_t layer;
	char *label;
	double x_px;
	double y_px;
};

/* Pixels count from the top left corner. */
struct layout {
	double width_px;
	double height_px;
	char *heading;
	struct axis x;
	struct axis y;
	bool slanted; /* the labels under the columns */
	bool labels_above; /* the columns too */
	struct legend_entry *legend;
	size_t legend_count;
};

/* @graph has at least one point. */
void layout_graph(struct layout *layout, const struct graph *graph);
void layout_free(struct layout *layout);
/* How many characters fit in this width. */
size_t layout_characters(double width_px);

#endif
