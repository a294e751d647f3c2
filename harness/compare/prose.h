/* Paragraphs, lists and tables for people. Plain text and Markdown are two styles of them. */
#ifndef HARNESS_COMPARE_PROSE_H
#define HARNESS_COMPARE_PROSE_H

#include "harness/compare/outcome.h"

/* Cells row by row, the headings first. The first column holds names, the others figures. */
struct grid {
	struct strvec cells;
	size_t columns;
};

/* Each takes any text, and keeps it text. */
struct style {
	void (*paragraph)(struct strbuf *out, const char *text);
	void (*item)(struct strbuf *out, const char *text);
	void (*grid)(struct strbuf *out, const struct grid *grid);
};

struct prose {
	const struct style *style;
	const struct outcome *outcome;
	struct strbuf *out;
};

/* A paragraph starts after a blank line. Items follow one directly, as a list. */
void prose_say(const struct prose *prose, const char *fmt, ...) PRINTF_LIKE(2, 3);
void prose_item(const struct prose *prose, const char *fmt, ...) PRINTF_LIKE(2, 3);
/* Writes @grid unless it has headings alone, and frees it. */
void prose_grid(const struct prose *prose, struct grid *grid);
/* Pushes a figure with at least three significant digits. */
void grid_figure(struct grid *grid, double value);

#endif
