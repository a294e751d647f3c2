/* Unseen areas over a graph's points, which show their values and lead to their pages. */
#ifndef PLOT_GRAPH_SPOTS_H
#define PLOT_GRAPH_SPOTS_H

#include "plot/graph/layout.h"

/* One SVG group. No two areas overlap, and dots that cover each other share one. */
void spots_format(struct strbuf *out, const struct graph *graph, const struct layout *layout);

#endif
