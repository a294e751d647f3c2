#include "harness/compare/layout.h"

#include "harness/compare/changes.h"
#include "harness/compare/functions.h"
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
	size_t start = prose->out->length;

	head_write_verdict(prose);
	functions_write(prose);
	head_write_sides(prose);
	changes_write(prose);
	growth_write(prose);
	/* The top has scrolled away by now. */
	if (count_lines(prose->out->data + start) > SCREEN_LINES)
		head_repeat_verdict(prose);
}
