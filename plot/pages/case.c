/* A case's page: its history in each track. */
#include "common/text.h"
#include "plot/figures/across.h"
#include "plot/pages/pages.h"
#include "plot/pages/step_list.h"
#include "plot/pages/tables.h"

static bool has_case(const struct track *track, const char *name)
{
	return track_find(track, name);
}

static void add_name_parts(struct page *page, const struct case_id *id)
{
	page_addf(page, "<p class=\"lead\">Benchmark <a href=\"../" BENCH_PATH "\">%s</a>",
		  markup_slug(id->bench, '/').text, id->bench);
	if (id->events[0])
		page_addf(page, ", with %zu <b>%s</b> event%s in the shape <b>%s</b>",
			  (size_t)id->n, id->events, text_plural(id->n), id->shape);
	if (id->variant[0])
		page_addf(page, ", variant <b>%s</b>", id->variant);
	page_addf(page, ".</p>\n");
}

static void add_table(struct page *page, const struct track *track, const struct history *history)
{
	page_addf(page,
		  "<details class=\"group\"%s><summary>Figures by kernel</summary>\n"
		  "<div class=\"scroll\"><table><thead><tr><th>Kernel" FIGURE_HEADINGS "<tbody>\n",
		  history->measured < 2 ? " open" : "");
	for (size_t i = 0; i < track->kernel_count; i++) {
		if (!history->cells[i])
			continue;
		page_addf(page, "<tr><th>");
		page_add_kernel_link(page, track, i);
		table_add_figures(page, history->cells[i]);
	}
	page_addf(page, "</table></div></details>\n");
}

static void add_track(struct page *page, const struct track *track, const struct history *history)
{
	page_open_track(page, track);
	if (history->first_comparable)
		page_addf(
			page,
			"<p class=\"warning\">Before %s this case had other events or another unit. "
			"No step is sought across that point.</p>\n",
			track->kernels[history->first_comparable].name);
	page_addf(page, "<div class=\"figures\">\n");
	figure_history(page, track, history, false);
	figure_kernel_boxes(page, track, history);
	figure_kernel_curves(page, track, history);
	page_addf(page, "</div>\n");
	step_list_of_case(page, track, history);
	add_table(page, track, history);
	page_addf(page, "</section>\n");
}

void write_case_page(struct page *page, const char *name)
{
	bool introduced = false;

	page_open(page, name);
	for (size_t i = 0; i < page->model->track_count; i++) {
		const struct track *track = &page->model->tracks[i];
		const struct history *history = track_find(track, name);

		if (!history)
			continue;
		if (!introduced) {
			add_name_parts(page, &history->id);
			page_add_track_links(page, has_case, name);
			introduced = true;
		}
		add_track(page, track, history);
	}
	page_close(page, CASE_PATH, markup_slug(name, '/').text);
}
