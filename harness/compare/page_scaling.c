/* The foot of a page: fixed and per-event cost. */
#include "harness/compare/page.h"

#include <stdlib.h>
#include <string.h>

/* Variants would treble the list, so one is shown only if it has something to tell. */
static bool is_shown(const struct account *account, const struct scaling *scaling)
{
	return account->unfolded || !scaling->family.variant[0] || scaling->moved ||
	       scaling->old.superlinear != scaling->new.superlinear;
}

/* A line through costs that curve upwards starts below zero, which is no cost of anything. */
static void add_fixed(struct grid *grid, const struct fit *fit)
{
	if (fit->fixed < 0)
		strvec_push(&grid->cells, "-");
	else
		grid_figure(grid, fit->fixed);
}

static void write_unit(const struct page *page, const char *unit)
{
	const struct account *account = page->account;
	struct grid grid = { .columns = 5 };

	strvec_pushf(&grid.cells, "cost of n events (%s)", unit);
	strvec_pushl(&grid.cells, "fixed: old", "new", "per event: old", "new", NULL);
	for (size_t i = 0; i < account->scaling_count; i++) {
		const struct scaling *scaling = &account->scalings[i];
		char *name = scaling_name(scaling);

		if (is_shown(account, scaling) && !strcmp(scaling->unit, unit)) {
			strvec_push(&grid.cells, name);
			add_fixed(&grid, &scaling->old);
			add_fixed(&grid, &scaling->new);
			grid_figure(&grid, scaling->old.per_event);
			grid_figure(&grid, scaling->new.per_event);
		}
		free(name);
	}
	page_grid(page, &grid);
}

static void write_bend(const struct page *page, const struct scaling *scaling)
{
	const struct fit *fit = scaling->new.superlinear ? &scaling->new : &scaling->old;
	char *name = scaling_name(scaling);
	const char *when = "";

	if (scaling->old.superlinear != scaling->new.superlinear)
		when = scaling->new.superlinear ? " (new only)" : " (old only)";
	page_item(page, "%s%s: %.0f per event at first, and %.0f by n=%u", name, when,
		  fit->per_event, fit->late_per_event, scaling->family.n);
	free(name);
}

void page_write_scaling(const struct page *page)
{
	const struct account *account = page->account;
	struct strvec units = { 0 };
	size_t bent = 0;

	for (size_t i = 0; i < account->scaling_count; i++) {
		const char *unit = account->scalings[i].unit;

		if (!strvec_has(&units, unit)) {
			strvec_push(&units, unit);
			write_unit(page, unit);
		}
	}
	for (size_t i = 0; i < account->scaling_count; i++) {
		const struct scaling *scaling = &account->scalings[i];

		if (!is_shown(account, scaling) ||
		    !(scaling->old.superlinear || scaling->new.superlinear))
			continue;
		if (!bent++)
			page_say(page, "Growth is worse than linear for:");
		write_bend(page, scaling);
	}
	strvec_free(&units);
}
