#include "harness/compare/layout.h"

#include "harness/compare/changes.h"
#include "harness/compare/growth.h"
#include "harness/compare/head.h"

#define SCREEN_LINES 40

static size_t count_lines(const char *text)
{
	size_t lines = 0;

	for (; *text; text++)
		lines += *text == '\n';
	return lines;
}

void layout_write(const struct prose *prose)
{
	head_write_verdict(prose);
	head_write_sides(prose);
	changes_write(prose);
	growth_write(prose);
	/* The top has scrolled away by now. */
	if (count_lines(strbuf_text(prose->out)) > SCREEN_LINES)
		head_write_verdict(prose);
}
