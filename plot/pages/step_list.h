/* Steps on a page: each with its size, its stored explanation and the command to look further. */
#ifndef PLOT_PAGES_STEP_LIST_H
#define PLOT_PAGES_STEP_LIST_H

#include "plot/page.h"

/* "12 slower, 3 faster". */
void step_list_add_counts(struct page *page, const struct track_kernel *kernel);
/* The size of one step, or that the case now fails. */
void step_list_add_size(struct page *page, const struct case_step *item);
/* Names the older kernel if that is not the one just before, as the cause may lie between. */
void step_list_add_origin(struct page *page, const struct track *track,
			  const struct case_step *item);
/* What else differs between two kernels and may be the cause. */
void step_list_add_caveats(struct page *page, const struct track *track, size_t before,
			   size_t after);

/* The first @limit steps that a kernel brought, and any later ones that are explained. */
void step_list_of_kernel(struct page *page, const struct track *track, size_t index, size_t limit);
void step_list_of_case(struct page *page, const struct track *track, const struct history *history);

#endif
