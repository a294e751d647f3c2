#include "harness/compare/page.h"

#include <math.h>
#include <stdlib.h>

#define SCREEN_LINES 40

void page_say(const struct page *page, const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	text = xvasprintf(fmt, args);
	va_end(args);
	if (page->out->length)
		strbuf_addch(page->out, '\n');
	page->style->paragraph(page->out, text);
	free(text);
}

void page_item(const struct page *page, const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	text = xvasprintf(fmt, args);
	va_end(args);
	page->style->item(page->out, text);
	free(text);
}

void page_grid(const struct page *page, struct grid *grid)
{
	if (grid->cells.count > grid->columns) {
		strbuf_addch(page->out, '\n');
		page->style->grid(page->out, grid);
	}
	strvec_free(&grid->cells);
}

void grid_figure(struct grid *grid, double value)
{
	if (fabs(value) >= 100 && fabs(value) < 1e10)
		strvec_pushf(&grid->cells, "%.0f", value);
	else
		strvec_pushf(&grid->cells, "%.3g", fabs(value) < 1e-9 ? 0 : value);
}

static size_t count_lines(const char *text)
{
	size_t lines = 0;

	for (; *text; text++)
		lines += *text == '\n';
	return lines;
}

void page_write(const struct page *page)
{
	page_write_headline(page);
	page_write_sides(page);
	page_write_changes(page);
	page_write_scaling(page);
	/* The top has scrolled away by now. */
	if (count_lines(strbuf_text(page->out)) > SCREEN_LINES)
		page_write_headline(page);
}
