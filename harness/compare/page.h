/* A comparison laid out for people. Plain text and Markdown are two styles of the one page. */
#ifndef HARNESS_COMPARE_PAGE_H
#define HARNESS_COMPARE_PAGE_H

#include "harness/compare/account.h"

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

struct page {
	const struct style *style;
	const struct account *account;
	struct strbuf *out;
};

void page_write(const struct page *page);

/* The parts of a page, in their order. */
void page_write_headline(const struct page *page);
void page_write_sides(const struct page *page);
void page_write_changes(const struct page *page);
void page_write_scaling(const struct page *page);

/* A paragraph starts after a blank line. Items follow one directly, as a list. */
void page_say(const struct page *page, const char *fmt, ...) PRINTF_LIKE(2, 3);
void page_item(const struct page *page, const char *fmt, ...) PRINTF_LIKE(2, 3);
/* Writes @grid unless it has headings alone, and frees it. */
void page_grid(const struct page *page, struct grid *grid);
/* Pushes a figure with at least three significant digits. */
void grid_figure(struct grid *grid, double value);

#endif
