/* Tables that more than one kind of page has. */
#ifndef PLOT_PAGES_TABLES_H
#define PLOT_PAGES_TABLES_H

#include "plot/page.h"

/* A box that narrows the rows of the case tables after it. Without JavaScript it stays hidden. */
void table_add_filter(struct page *page);
/* The cases of @bench, with a column for each track: the newest figure, and the steps' sum. */
void table_of_bench(struct page *page, const char *bench);

/* The headings, and the cells, for one case in one kernel. They follow a first column. */
#define FIGURE_HEADINGS "<th>Median<th>Min<th>p25<th>p75<th>p99<th>Runs<th class=\"text\">Note"
void table_add_figures(struct page *page, const struct series *series);

/* Why a case has no figure. */
const char *table_reason(const struct series *series);

#endif
