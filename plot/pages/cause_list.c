#include "plot/pages/cause_list.h"

#include "common/text.h"
#include "plot/model/transitions.h"
#include "plot/pages/step_list.h"

static void add_cause(struct page *page, const struct track *track,
		      const struct transition *transition, const struct cause *cause, bool rise)
{
	const struct case_step *worst = transition_worst(transition, cause);
	CLEANUP(strbuf_free) struct strbuf size = { 0 };

	cause_describe(cause, &size);
	page_addf(page,
		  "<li class=\"cause\"><span><code>%s</code>%s <b class=\"%s\">%s</b></span> "
		  "<span>%zu case%s</span> <small>%s",
		  cause->function, cause_mark(cause), rise ? "slower" : "faster",
		  strbuf_text(&size), cause->cases.count, text_plural(cause->cases.count),
		  cause->cases.count == 1 ? "" :
		  rise			  ? "worst: " :
					    "best: ");
	page_add_described_case(page, track, worst->history);
	page_addf(page, " ");
	step_list_add_size(page, worst);
	page_addf(page, "</small>\n");
}

void cause_list_add(struct page *page, const struct track *track,
		    const struct transition *transition, const struct causes *causes, size_t limit)
{
	bool rise = causes == &transition->rises;
	size_t unexplained = causes->unexplained.count;

	for (size_t i = 0; i < MIN(causes->count, limit); i++)
		add_cause(page, track, transition, &causes->items[i], rise);
	if (causes->count > limit)
		page_addf(page, "<li><small>and %zu more cause%s of %s</small>\n",
			  causes->count - limit, text_plural(causes->count - limit),
			  rise ? "rises" : "falls");
	if (causes->count && unexplained)
		page_addf(page, "<li><small>The profiles do not explain %zu %s case%s.</small>\n",
			  unexplained, rise ? "slower" : "faster", text_plural(unexplained));
}

void cause_list_of_transition(struct page *page, const struct track *track,
			      const struct transition *transition, size_t limit)
{
	if (!transition->rises.count && !transition->falls.count)
		return;
	page_addf(page, "<ul class=\"causes\">\n");
	cause_list_add(page, track, transition, &transition->rises, limit);
	cause_list_add(page, track, transition, &transition->falls, limit);
	page_addf(page, "</ul>\n");
}
