#include "plot/pages/growth.h"

#include "harness/analysis/scaling.h"
#include "plot/model/family.h"

#include <stdlib.h>

static struct fit fit_line(const struct sweep_line *line, size_t kernel)
{
	double *counts = xcalloc(line->count, sizeof(*counts));
	double *costs = xcalloc(line->count, sizeof(*costs));
	size_t points = 0;
	bool exact = true;
	struct fit fit;

	for (size_t i = 0; i < line->count; i++) {
		const struct series *series = history_figure(line->members[i].history, kernel);

		if (!series)
			continue;
		counts[points] = line->members[i].x;
		costs[points++] = series->figures.median;
		exact &= series->exact;
	}
	fit = scaling_fit(counts, costs, points, exact);
	free(counts);
	free(costs);
	return fit;
}

static void format_row(struct strbuf *rows, const struct sweep_line *line, size_t kernel)
{
	const char *unit = line->members[0].history->unit;
	struct fit fit;

	if (unit_is_share(unit) || sweep_line_figures(line, kernel) < 2)
		return;
	fit = fit_line(line, kernel);
	markup_addf(rows, "<tr><th>%s<td>%s<td>%s <small>%s</small><td class=\"text\">",
		    line->pattern, markup_number(fit.fixed).text, markup_number(fit.per_event).text,
		    unit);
	if (fit.superlinear)
		markup_addf(
			rows,
			"<span class=\"slower\">worse than linear</span>: %s per event beyond %zu",
			markup_number(fit.late_per_event).text, (size_t)fit.bend);
	strbuf_addch(rows, '\n');
}

void growth_add_table(struct page *page, const struct track *track, size_t kernel)
{
	struct strbuf rows = { 0 };

	for (size_t i = 0; i < track->family_count; i++) {
		const struct family *family = &track->families[i];

		for (size_t j = 0; j < family->line_count && family->by_event_count; j++)
			format_row(&rows, &family->lines[j], kernel);
	}
	if (rows.length)
		strbuf_addf(
			&page->html,
			"<details class=\"group\"><summary>Fixed and per-event cost</summary>\n"
			"<div class=\"scroll\"><table><thead><tr><th>Cases<th>Fixed<th>Per event"
			"<th><tbody>\n%s</table></div></details>\n",
			rows.data);
	strbuf_free(&rows);
}
