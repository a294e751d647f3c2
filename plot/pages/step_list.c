#include "plot/pages/step_list.h"

#include "harness/analysis/comparable.h"
#include "harness/analysis/floor.h"
#include "plot/pages/next_command.h"
#include "plot/pages/tables.h"

#include <stdlib.h>

#define FUNCTIONS_SHOWN 8

void step_list_add_counts(struct page *page, const struct track_kernel *kernel)
{
	size_t faster = kernel->step_count - kernel->slower;

	if (kernel->slower)
		page_addf(page, "<span class=\"slower\">%zu slower</span>%s", kernel->slower,
			  faster ? ", " : "");
	if (faster)
		page_addf(page, "<span class=\"faster\">%zu faster</span>", faster);
}

void step_list_add_size(struct page *page, const struct case_step *item)
{
	const struct change *change = &item->step->change;

	if (item->step->kind == STEP_BROKEN)
		page_addf(page, "<span class=\"slower\">now fails</span>");
	else
		page_add_change(page, item->history->unit, change->old, change->new,
				change->verdict);
}

void step_list_add_origin(struct page *page, const struct track *track,
			  const struct case_step *item)
{
	if (item->step->before + 1 != item->step->after)
		page_addf(page, " <small>somewhere since %s</small>",
			  track->kernels[item->step->before].short_name);
}

void step_list_add_caveats(struct page *page, const struct track *track, size_t before,
			   size_t after)
{
	struct floor floor = floor_judge(track->kernels[before].pool, track->kernels[after].pool);
	size_t count = 0;
	struct env_difference *differences = env_differences(
		&track->kernels[before].pool->env, &track->kernels[after].pool->env, &count);

	for (size_t i = 0; i < count; i++) {
		page_addf(page, i ? ", " : "<p class=\"aside\">Also different: ");
		page_addf(page, "<abbr title=\"%s\n→ %s\">%s</abbr>", differences[i].old,
			  differences[i].new, differences[i].what);
	}
	if (count)
		page_addf(page, ".</p>\n");
	if (floor.moved)
		page_addf(
			page,
			"<p class=\"aside\">A bare system call moved by %s %s. That much of each call's "
			"change comes from the entry path, not from perf.</p>\n",
			markup_difference(floor.change.new - floor.change.old).text, floor.unit);
	free(differences);
}

static void add_function(struct page *page, const struct explanation_row *row)
{
	page_addf(page, "<tr><th>%s<td>%s<td>%s<td class=\"%s\">%s\n", row->function,
		  markup_number(row->old).text, markup_number(row->new).text,
		  row->new > row->old ? "slower" :
		  row->new < row->old ? "faster" :
					"same",
		  markup_difference(row->new - row->old).text);
}

static void add_explanation(struct page *page, const struct explanation *explanation)
{
	struct explanation_row rest = { "all others" };

	page_addf(page, "<div class=\"scroll\"><table class=\"functions\"><thead><tr>"
			"<th>Instructions in<th>Before<th>After<th>Change<tbody>\n");
	for (size_t i = 0; i < explanation->count; i++) {
		const struct explanation_row *row = &explanation->rows[i];

		if (i < FUNCTIONS_SHOWN && row->old != row->new) {
			add_function(page, row);
		} else {
			rest.old += row->old;
			rest.new += row->new;
		}
	}
	if (rest.old > 0 || rest.new > 0)
		add_function(page, &rest);
	page_addf(page, "</table></div>\n");
}

static void add_span(struct page *page, const struct track *track, const struct case_step *item)
{
	const struct history *history = item->history;
	const struct step *step = item->step;

	page_addf(page, "<p>");
	page_add_case_link(page, track, history);
	page_addf(page, " from ");
	page_add_kernel_link(page, track, step->before);
	page_addf(page, " to ");
	page_add_kernel_link(page, track, step->after);
	page_addf(page, ".");
	if (step->kind == STEP_BROKEN)
		page_addf(page, " It fails: %s.", table_reason(history->cells[step->after]));
	else if (step->kind == STEP_SUSTAINED)
		page_addf(page, " The figures are medians over the kernels on either side.");
	else if (step->change.low_pct < step->change.high_pct && !unit_is_share(history->unit))
		page_addf(page, " The change lies between %s and %s.",
			  markup_change(100, 100 + step->change.low_pct).text,
			  markup_change(100, 100 + step->change.high_pct).text);
	if (step->last && !history->cells[step->after]->exact)
		page_addf(page, " No later kernel shows yet that it stays.");
	page_addf(page, "</p>\n");
}

static void add_step(struct page *page, const struct track *track, const struct case_step *item,
		     const char *title, bool open)
{
	const struct step *step = item->step;

	page_addf(page, "<details class=\"step\"%s><summary><b>%s", open ? " open" : "", title);
	step_list_add_origin(page, track, item);
	page_addf(page, "</b> <span class=\"figure\">");
	if (step->kind != STEP_BROKEN)
		page_addf(page, "%s → %s %s", markup_number(step->change.old).text,
			  markup_number(step->change.new).text, item->history->unit);
	page_addf(page, "</span> ");
	step_list_add_size(page, item);
	page_addf(page, "</summary>\n");
	add_span(page, track, item);
	if (item->explanation.count)
		add_explanation(page, &item->explanation);
	if (step->kind != STEP_BROKEN)
		next_command_add(page, track, item);
	page_addf(page, "</details>\n");
}

void step_list_of_kernel(struct page *page, const struct track *track, size_t index, size_t limit)
{
	const struct track_kernel *kernel = &track->kernels[index];
	bool explained = false;

	for (size_t i = 0; i < kernel->step_count; i++)
		explained |= kernel->steps[i].explanation.count > 0;
	page_addf(page, "<div class=\"steps\">\n");
	for (size_t i = 0; i < kernel->step_count; i++) {
		const struct case_step *item = &kernel->steps[i];

		if (i < limit || item->explanation.count)
			add_step(page, track, item, item->history->name,
				 explained ? item->explanation.count > 0 : !i);
	}
	page_addf(page, "</div>\n");
}

void step_list_of_case(struct page *page, const struct track *track, const struct history *history)
{
	if (!history->step_count)
		return;
	page_addf(page, "<h3>Steps</h3>\n<div class=\"steps\">\n");
	for (size_t i = 0; i < history->step_count; i++) {
		const struct track_kernel *kernel = &track->kernels[history->steps[i].after];

		for (size_t j = 0; j < kernel->step_count; j++) {
			if (kernel->steps[j].history == history)
				add_step(page, track, &kernel->steps[j], kernel->name,
					 history->step_count <= 4);
		}
	}
	page_addf(page, "</div>\n");
}
