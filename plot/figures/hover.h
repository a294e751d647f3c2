/* What hovering over a point shows. The caller frees each. */
#ifndef PLOT_FIGURES_HOVER_H
#define PLOT_FIGURES_HOVER_H

#include "harness/analysis/pool.h"

/* @what, and the median with its unit. */
char *hover_value(const char *what, const struct series *series);
/* The same with the other figures that are known. */
char *hover_spread(const char *what, const struct series *series);

#endif
