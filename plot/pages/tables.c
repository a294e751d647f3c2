#include "plot/pages/tables.h"

#include <math.h>
#include <string.h>

void table_add_filter(struct page *page)
{
	page_addf(page,
		  "<p class=\"filter\" hidden><input type=\"search\" id=\"filter\" "
		  "aria-label=\"Filter the cases\" autocapitalize=\"off\" "
		  "placeholder=\"Filter, as in read/*/group or flag 16\"> <output></output></p>\n");
}

static void add_net_change(struct page *page, const char *unit, double old, double new)
{
	enum verdict verdict =
		(new > old) != unit_is_benefit(unit) ? VERDICT_SLOWER : VERDICT_FASTER;

	page_add_change(page, unit, old, new, old == new ? VERDICT_SAME : verdict);
}

static void add_summary(struct page *page, const struct track *track, const char *name)
{
	const struct history *history = track_find(track, name);
	const struct step *first = NULL;
	const struct step *last = NULL;
	size_t newest;

	page_addf(page, "<td>");
	if (!history || !history->measured) {
		page_addf(page, "<span class=\"same\">%s</span><td>", history ? "no figure" : "");
		return;
	}
	newest = history_newest(history);
	page_addf(page, "%s <small>%s</small><td>",
		  markup_number(history->cells[newest]->figures.median).text, history->unit);
	for (size_t i = 0; i < history->step_count; i++) {
		const struct step *step = &history->steps[i];

		if (step->kind == STEP_BROKEN && step->after > newest) {
			page_addf(page, "<span class=\"slower\">now fails</span>");
			return;
		}
		if (step->kind != STEP_BROKEN && step->before >= history->first_comparable) {
			first = first ? first : step;
			last = step;
		}
	}
	if (first)
		add_net_change(page, history->unit, first->change.old, last->change.new);
}

static const struct history *find_anywhere(const struct model *model, const char *name)
{
	const struct history *history = NULL;

	for (size_t i = 0; i < model->track_count && !history; i++)
		history = track_find(&model->tracks[i], name);
	return history;
}

void table_of_bench(struct page *page, const char *bench)
{
	const struct model *model = page->model;

	page_addf(page, "<div class=\"scroll\"><table class=\"cases\"><thead><tr><th>Case");
	for (size_t i = 0; i < model->track_count; i++)
		page_addf(page, "<th>%s<th>%s", model->tracks[i].title,
			  model->tracks[i].kernel_count > 1 ? "Change" : "");
	page_addf(page, "<tbody>\n");
	for (size_t i = 0; i < model->cases.count; i++) {
		const struct history *history = find_anywhere(model, model->cases.items[i]);

		if (!history || strcmp(history->id.bench, bench))
			continue;
		page_addf(page, "<tr><th><a href=\"../" CASE_PATH "\">%s</a>", history->slug.text,
			  history->name);
		for (size_t j = 0; j < model->track_count; j++)
			add_summary(page, &model->tracks[j], history->name);
		page_addf(page, "\n");
	}
	page_addf(page, "</table></div>\n");
}

const char *table_reason(const struct series *series)
{
	return series->note && *series->note ? series->note : "no reason was recorded";
}

void table_add_figures(struct page *page, const struct series *series)
{
	const struct figures *figures = &series->figures;
	const double others[] = { figures->min, figures->p25, figures->p75, figures->p99 };

	if (!series_measured(series)) {
		page_addf(page, "<td class=\"%s\">%s<td colspan=\"6\" class=\"text\">%s\n",
			  series->status == STATUS_FAILED ? "slower" : "same",
			  status_name(series->status), table_reason(series));
		return;
	}
	page_addf(page, "<td>%s <small>%s</small>", markup_number(figures->median).text,
		  series->unit);
	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		page_addf(page, "<td>%s", isfinite(others[i]) ? markup_number(others[i]).text : "");
	page_addf(page, "<td>%zu<td class=\"text\">%s%s\n", series->count,
		  series->status == STATUS_UNSTABLE ? "Unstable. " : "",
		  series->note ? series->note : "");
}
