/* The two files from which gnuplot draws a graph. They also work alone, once downloaded. */
#ifndef PLOT_GRAPH_SCRIPT_H
#define PLOT_GRAPH_SCRIPT_H

#include "plot/graph/layout.h"

/* The script reads @name.csv and writes @name.svg, .png or .pdf. */
void script_format(struct strbuf *out, const char *name, const struct graph *graph,
		   const struct layout *layout);
void script_format_data(struct strbuf *out, const struct graph *graph);

#endif
