#include "plot/pages/regressions.h"

#include "plot/model/choice.h"
#include "plot/model/kernel_steps.h"
#include "plot/pages/step_list.h"

#include <stdlib.h>

#define CARDS_MAX 6
#define CASES_MAX 3

struct culprit {
	const struct track *track;
	size_t kernel;
};

static const struct track_kernel *kernel_of(const struct culprit *culprit)
{
	return &culprit->track->kernels[culprit->kernel];
}

static int compare_culprits(const void *a, const void *b)
{
	double x = case_step_size(kernel_of(a)->steps);
	double y = case_step_size(kernel_of(b)->steps);

	return (x < y) - (x > y);
}

static void add_case(struct page *page, const struct track *track, const struct case_step *item)
{
	const struct explanation *explanation = &item->explanation;

	page_addf(page, "<li>");
	page_add_case_link(page, track, item->history);
	page_addf(page, " ");
	step_list_add_size(page, item);
	step_list_add_origin(page, track, item);
	for (size_t i = 0; i < explanation->count; i++) {
		const struct explanation_row *row = &explanation->rows[i];

		if (row->new > row->old) {
			page_addf(page, " <small>%s insns in %s</small>",
				  markup_difference(row->new - row->old).text, row->function);
			break;
		}
	}
	page_addf(page, "\n");
}

static bool is_headline(const struct track *track, const struct history *history)
{
	const struct history *headlines[HEADLINES_MAX];

	for (size_t i = choice_headlines(track, headlines); i--;) {
		if (headlines[i] == history)
			return true;
	}
	return false;
}

/* The worst case, then those that are explained or in a headline graph, then the next worst. */
static void add_cases(struct page *page, const struct track *track,
		      const struct track_kernel *kernel)
{
	bool *shown = xcalloc(kernel->slower, sizeof(*shown));
	size_t count = 1;

	shown[0] = true;
	for (int pass = 0; pass < 3; pass++) {
		for (size_t i = 0; i < kernel->slower && count < CASES_MAX; i++) {
			const struct case_step *item = &kernel->steps[i];

			if (shown[i] || (pass == 0 && !item->explanation.count) ||
			    (pass == 1 && !is_headline(track, item->history)))
				continue;
			shown[i] = true;
			count++;
		}
	}
	for (size_t i = 0; i < kernel->slower; i++) {
		if (shown[i])
			add_case(page, track, &kernel->steps[i]);
	}
	free(shown);
}

static bool has_step_from_neighbour(const struct track_kernel *kernel)
{
	for (size_t i = 0; i < kernel->slower; i++) {
		if (kernel->steps[i].step->before + 1 == kernel->steps[i].step->after)
			return true;
	}
	return false;
}

static void add_card(struct page *page, const struct culprit *culprit)
{
	const struct track *track = culprit->track;
	const struct track_kernel *kernel = kernel_of(culprit);

	page_addf(page, "<article><h3>");
	page_add_kernel_link(page, track, culprit->kernel);
	page_addf(page, "</h3>\n<p class=\"aside\">%s · ", track->title);
	if (has_step_from_neighbour(kernel))
		page_addf(page, "since %s · ", track->kernels[culprit->kernel - 1].short_name);
	step_list_add_counts(page, kernel);
	page_addf(page, "</p>\n<ul>\n");
	add_cases(page, track, kernel);
	page_addf(page, "</ul></article>\n");
}

static void add_all_clear(struct page *page)
{
	bool timed = false;

	for (size_t i = 0; i < page->model->track_count; i++) {
		const struct track *track = &page->model->tracks[i];

		timed |= track->kernel_count > 1 && !unit_is_exact(track->unit);
	}
	page_addf(page, "<p class=\"clear\">No regression was found.%s</p>\n",
		  timed ? " In timed figures, a small one shows only with three or more runs of "
			  "each kernel." :
			  "");
}

void regressions_add(struct page *page)
{
	const struct model *model = page->model;
	struct culprit *culprits = NULL;
	size_t count = 0;

	if (model->tracks[0].kernel_count < 2)
		return;
	for (size_t i = 0; i < model->track_count; i++) {
		for (size_t j = 0; j < model->tracks[i].kernel_count; j++) {
			if (model->tracks[i].kernels[j].slower)
				*ARRAY_PUSH(culprits, count) =
					(struct culprit){ &model->tracks[i], j };
		}
	}
	page_addf(page, "<h2 id=\"regressions\">What regressed</h2>\n");
	if (!count) {
		add_all_clear(page);
		return;
	}
	qsort(culprits, count, sizeof(*culprits), compare_culprits);
	page_addf(page, "<div class=\"cards\">\n");
	for (size_t i = 0; i < MIN(count, CARDS_MAX); i++)
		add_card(page, &culprits[i]);
	page_addf(page, "</div>\n");
	for (size_t i = CARDS_MAX; i < count; i++) {
		page_addf(page, i == CARDS_MAX ? "<p class=\"aside\">Smaller ones: " : ", ");
		page_add_kernel_link(page, culprits[i].track, culprits[i].kernel);
		page_addf(page, " ");
		step_list_add_size(page, kernel_of(&culprits[i])->steps);
	}
	if (count > CARDS_MAX)
		page_addf(page, ".</p>\n");
	free(culprits);
}
