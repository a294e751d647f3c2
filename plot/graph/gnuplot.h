/* Runs one gnuplot over many scripts: starting it costs as much as dozens of graphs. */
#ifndef PLOT_GRAPH_GNUPLOT_H
#define PLOT_GRAPH_GNUPLOT_H

#include "common/error.h"
#include "common/strbuf.h"

/* Runs NAME.gp in @dir for each of @names, which gives NAME.@format: "svg", "png" or "pdf". */
int gnuplot_draw(const char *dir, const struct strvec *names, const char *format,
		 struct error *err);
/* Appends what it drew to @out. gnuplot does not notice a full disk, so this checks the end. */
int gnuplot_read(const char *path, struct strbuf *out, struct error *err);

#endif
