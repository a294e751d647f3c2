#include "plot/figures/hover.h"

#include "plot/markup.h"

#include <math.h>
#include <stdlib.h>

char *hover_value(const char *what, const struct series *series, double level)
{
	return xasprintf("%s\n%s %s%s", what, markup_number(level).text, series->unit,
			 series->status == STATUS_UNSTABLE ? " (unstable)" : "");
}

static void add_known(struct strbuf *out, const char *name, double value)
{
	if (isfinite(value))
		strbuf_addf(out, "\n%s %s", name, markup_number(value).text);
}

char *hover_spread(const char *what, const struct series *series)
{
	char *value = hover_value(what, series, series->figures.median);
	struct strbuf text = { 0 };

	strbuf_addstr(&text, value);
	add_known(&text, "min", series->figures.min);
	add_known(&text, "p25", series->figures.p25);
	add_known(&text, "p75", series->figures.p75);
	add_known(&text, "p99", series->figures.p99);
	free(value);
	return strbuf_detach(&text);
}
