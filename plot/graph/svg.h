/* Makes gnuplot's SVG fit for a page: small, free of ids and in the page's ink. */
#ifndef PLOT_GRAPH_SVG_H
#define PLOT_GRAPH_SVG_H

#include "plot/graph/layout.h"

/* One line that opens the root. A file has its paper and its heading, and a copy @in_page not. */
void svg_format_head(struct strbuf *out, const struct layout *layout, const char *title,
		     bool in_page);
/* Appends the drawing in @gnuplot_svg, without its root. Fails if it is not well-formed. */
bool svg_add_drawing(struct strbuf *out, const struct strbuf *gnuplot_svg);

#endif
