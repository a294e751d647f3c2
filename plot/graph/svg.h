/* Makes gnuplot's SVG fit for a page: small, free of ids, in the page's ink, and hoverable. */
#ifndef PLOT_GRAPH_SVG_H
#define PLOT_GRAPH_SVG_H

#include "plot/graph/layout.h"

/* One line that opens the root. A file has its paper and its heading, and a copy @in_page not. */
void svg_format_head(struct strbuf *out, const struct layout *layout, const char *title,
		     bool in_page);
/* Appends the drawing in @gnuplot_svg, without its root. Fails if it is not well-formed. */
bool svg_add_drawing(struct strbuf *out, const struct strbuf *gnuplot_svg);
/* Unseen areas over the points, with their values and links, and the root's closing tag. */
void svg_format_tail(struct strbuf *out, const struct graph *graph, const struct layout *layout);

#endif
