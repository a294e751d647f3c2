/* A benchmark's page: all its cases in each track. */
#include "plot/figures/heat.h"
#include "plot/figures/within.h"
#include "plot/model/choice.h"
#include "plot/pages/pages.h"
#include "plot/pages/tables.h"

#include <string.h>

static bool has_bench(const struct track *track, const char *bench)
{
	return choice_plainest(track, bench, ANY_KERNEL);
}

/* The kernel that has figures for most of its cases, and the newest such. */
static size_t fullest_kernel(const struct track *track, const char *bench)
{
	size_t best_count = 0;
	size_t best = 0;

	for (size_t kernel = 0; kernel < track->kernel_count; kernel++) {
		size_t count = 0;

		for (size_t i = 0; i < track->history_count; i++)
			count += !strcmp(track->histories[i].id.bench, bench) &&
				 history_figure(&track->histories[i], kernel);
		if (count >= best_count) {
			best_count = count;
			best = kernel;
		}
	}
	return best;
}

static void add_track(struct page *page, const struct track *track, const char *bench)
{
	size_t kernel = fullest_kernel(track, bench);

	page_open_track(page, track);
	page_addf(page, "<p class=\"aside\">In ");
	page_add_kernel_link(page, track, kernel);
	page_addf(page, ".</p>\n");
	figures_of_bench(page, track, kernel, bench);
	figure_bench_heat(page, track, bench);
	page_addf(page, "</section>\n");
}

void write_bench_page(struct page *page, const char *bench)
{
	page_open(page, bench);
	page_add_track_links(page, has_bench, bench);
	for (size_t i = 0; i < page->model->track_count; i++) {
		if (has_bench(&page->model->tracks[i], bench))
			add_track(page, &page->model->tracks[i], bench);
	}
	page_addf(page, "<h2>Cases</h2>\n");
	table_add_filter(page);
	table_of_bench(page, bench);
	page_close(page, BENCH_PATH, markup_slug(bench, '/').text);
}
