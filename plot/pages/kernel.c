/* A kernel's page: what changed in it, its costs, its environment and its files. */
#include "common/env.h"
#include "common/text.h"
#include "harness/analysis/comparison.h"
#include "harness/store/read.h"
#include "harness/store/rows.h"
#include "plot/figures/within.h"
#include "plot/pages/growth.h"
#include "plot/pages/pages.h"
#include "plot/pages/step_list.h"
#include "plot/pages/tables.h"

#include <stdlib.h>
#include <string.h>

#define STEPS_SHOWN 12
#define OPEN_ROWS_MAX 15

static void add_neighbours(struct page *page, const struct track *track, size_t kernel)
{
	const struct dict *env = &track->kernels[kernel].pool->env;
	const char *subject = dict_get(env, ENV_COMMIT_SUBJECT);
	const char *warnings = dict_get(env, ENV_WARNINGS);

	page_addf(page, "<p class=\"lead\">%s%s%s</p>\n<nav class=\"chips\">\n", track->title,
		  subject ? " · " : "", subject ? subject : "");
	if (kernel)
		page_addf(page, "<a rel=\"prev\" href=\"../" KERNEL_PATH "\">← %s</a>\n",
			  track->slug.text, track->kernels[kernel - 1].slug.text,
			  track->kernels[kernel - 1].short_name);
	if (kernel + 1 < track->kernel_count)
		page_addf(page, "<a rel=\"next\" href=\"../" KERNEL_PATH "\">%s →</a>\n",
			  track->slug.text, track->kernels[kernel + 1].slug.text,
			  track->kernels[kernel + 1].short_name);
	page_addf(page,
		  "<a href=\"#environment\">Environment</a>\n<a href=\"#csv\">CSV</a></nav>\n");
	if (warnings)
		page_addf(page, "<p class=\"warning\">The kernel warned during the run: %s</p>\n",
			  warnings);
}

/* Any exact difference is real. A timed one is shown only once it is called. */
static bool is_change(const struct comparison_row *row)
{
	if (row->kind != ROW_COMPARED)
		return true;
	if (row->new->exact)
		return row->change.old != row->change.new;
	return verdict_is_alarm(row->change.verdict);
}

static void add_side(struct page *page, const struct series *series)
{
	if (series_measured(series))
		page_addf(page, "<td>%s <small>%s</small>",
			  markup_number(series->figures.median).text, series->unit);
	else
		page_addf(page, "<td class=\"same\">%s", series ? status_name(series->status) : "");
}

static void add_change_row(struct page *page, const struct track *track,
			   const struct comparison_row *row)
{
	static const char *const kinds[] = {
		[ROW_COMPARED] = "",	     [ROW_BROKEN] = "now fails",
		[ROW_ADDED] = "added",	     [ROW_MISMATCHED] = "incomparable",
		[ROW_VANISHED] = "vanished",
	};

	page_addf(page, "<tr><th>");
	page_add_case_link(page, track, track_find(track, row->name));
	add_side(page, row->old);
	add_side(page, row->new);
	page_addf(page, "<td>");
	if (row->kind == ROW_COMPARED)
		page_add_change(page, row->unit, row->change.old, row->change.new,
				row->change.verdict);
	page_addf(page, "<span class=\"%s\">%s</span><td class=\"text\">%s\n",
		  verdict_name(row->change.verdict), kinds[row->kind],
		  row->reason ? row->reason : "");
}

static void add_differences(struct page *page, const struct track *track,
			    const struct comparison *comparison)
{
	size_t count = 0;

	for (size_t i = 0; i < comparison->count; i++)
		count += is_change(&comparison->rows[i]);
	if (!count)
		return;
	page_addf(
		page,
		"<details class=\"group\"%s><summary>Every difference <small>%zu</small></summary>\n"
		"<div class=\"scroll\"><table><thead><tr><th>Case<th>Before<th>After<th>Change"
		"<th><tbody>\n",
		count <= OPEN_ROWS_MAX ? " open" : "", count);
	for (size_t i = 0; i < comparison->count; i++) {
		if (is_change(&comparison->rows[i]))
			add_change_row(page, track, &comparison->rows[i]);
	}
	page_addf(page, "</table></div></details>\n");
}

static void add_changes(struct page *page, const struct track *track, size_t kernel)
{
	struct comparison comparison = {
		.old = track->kernels[kernel - 1].pool,
		.new = track->kernels[kernel].pool,
		.threshold_pct = THRESHOLD_DEFAULT,
	};
	const size_t *verdicts = comparison.verdicts;

	comparison_run(&comparison);
	comparison_sort_worst_first(&comparison);
	page_addf(page, "<h2 id=\"changes\">Changes from ");
	page_add_kernel_link(page, track, kernel - 1);
	page_addf(page, "</h2>\n<p>%zu slower, %zu faster, %zu the same", verdicts[VERDICT_SLOWER],
		  verdicts[VERDICT_FASTER], verdicts[VERDICT_SAME]);
	if (verdicts[VERDICT_INCONCLUSIVE])
		page_addf(page, ", %zu inconclusive", verdicts[VERDICT_INCONCLUSIVE]);
	page_addf(page, ".</p>\n");
	step_list_add_caveats(page, track, kernel - 1, kernel);
	if (track->kernels[kernel].step_count)
		step_list_of_kernel(page, track, kernel, STEPS_SHOWN);
	add_differences(page, track, &comparison);
	comparison_free(&comparison);
}

static void add_environment(struct page *page, const struct dict *env)
{
	page_addf(page, "<h2 id=\"environment\">Environment</h2>\n");
	if (!env->count) {
		page_addf(page, "<p>Unknown: the run has no " ENV_FILE ".</p>\n");
		return;
	}
	page_addf(page, "<dl>\n");
	for (size_t i = 0; i < env->count; i++)
		page_addf(page, "<dt>%s<dd>%s\n", env->entries[i].key, env->entries[i].value);
	page_addf(page, "</dl>\n");
}

/* Empties @text. */
static void add_download(struct page *page, const char *stem, const char *file, struct strbuf *text)
{
	char *path = xasprintf("data/%s.%s", stem, file);

	writer_add_file(page->writer, path, strbuf_text(text));
	page_addf(page, " <a download href=\"../%s\">%s</a>", path, file);
	strbuf_free(text);
	free(path);
}

/* Written anew and not copied, so that an edited file too is plain CSV and holds no formula. */
static void add_run_files(struct page *page, const char *stem, const char *path)
{
	struct strbuf text = { 0 };
	struct run run = { 0 };
	struct error err;

	if (store_read_run(path, &run, &err)) {
		page_addf(page, "<li>This run changed while the pages were written.\n");
	} else {
		page_addf(page, "<li>%s:", dict_get_or(&run.env, ENV_TIME, basename(path)));
		rows_format_results(&run, &text);
		add_download(page, stem, RESULTS_FILE, &text);
		rows_format_env(&run.env, &text);
		if (run.env.count)
			add_download(page, stem, ENV_FILE, &text);
	}
	strbuf_free(&text);
	run_free(&run);
}

static void add_files(struct page *page, const struct track *track, size_t kernel)
{
	const struct strvec *runs = &track->kernels[kernel].pool->runs;

	page_addf(page, "<h2 id=\"csv\">CSV of %zu run%s</h2>\n<ul>\n", runs->count,
		  text_plural(runs->count));
	for (size_t i = 0; i < runs->count; i++) {
		char *stem = xasprintf("%s.%s@%zu", track->slug.text,
				       track->kernels[kernel].slug.text, i + 1);

		add_run_files(page, stem, runs->items[i]);
		free(stem);
	}
	page_addf(page, "</ul>\n");
}

/* One line for each reason, since a machine without a PMU skips hundreds of cases alike. */
static void add_skipped(struct page *page, const struct pool *pool)
{
	struct strvec reasons = { 0 };

	for (size_t i = 0; i < pool->count; i++) {
		const struct series *series = &pool->series[i];
		size_t others = 0;

		if (series->status != STATUS_SKIPPED || strvec_has(&reasons, table_reason(series)))
			continue;
		if (!reasons.count)
			page_addf(
				page,
				"<details class=\"group\" id=\"skipped\"><summary>Skipped cases</summary><dl>\n");
		strvec_push(&reasons, table_reason(series));
		for (size_t j = i + 1; j < pool->count; j++)
			others += pool->series[j].status == STATUS_SKIPPED &&
				  text_equal(pool->series[j].note, series->note);
		page_addf(page, "<dt>%s", series->name);
		if (others)
			page_addf(page, " and %zu more", others);
		page_addf(page, "<dd>%s\n", table_reason(series));
	}
	if (reasons.count)
		page_addf(page, "</dl></details>\n");
	strvec_free(&reasons);
}

static void add_cases(struct page *page, const struct track *track, size_t kernel)
{
	page_addf(page, "<h2>Cases</h2>\n");
	table_add_filter(page);
	page_addf(page,
		  "<details class=\"group\"><summary>Figures by case</summary>\n"
		  "<div class=\"scroll\"><table class=\"cases\"><thead><tr><th>Case" FIGURE_HEADINGS
		  "<tbody>\n");
	for (size_t i = 0; i < track->history_count; i++) {
		if (!track->histories[i].cells[kernel])
			continue;
		page_addf(page, "<tr><th>");
		page_add_case_link(page, track, &track->histories[i]);
		table_add_figures(page, track->histories[i].cells[kernel]);
	}
	page_addf(page, "</table></div></details>\n");
}

void write_kernel_page(struct page *page, const struct track *track, size_t kernel)
{
	page_open(page, track->kernels[kernel].name);
	add_neighbours(page, track, kernel);
	if (kernel)
		add_changes(page, track, kernel);
	page_addf(page, "<h2>Costs</h2>\n");
	figures_of_kernel(page, track, kernel, "h2");
	growth_add_table(page, track, kernel);
	add_cases(page, track, kernel);
	add_skipped(page, track->kernels[kernel].pool);
	add_environment(page, &track->kernels[kernel].pool->env);
	add_files(page, track, kernel);
	page_close(page, KERNEL_PATH, track->slug.text, track->kernels[kernel].slug.text);
}
