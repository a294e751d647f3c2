#include "harness/compare/changes.h"

#include "common/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define INCONCLUSIVE_SHOWN 5
#define NAMES_SHOWN 8
#define FLOOR_MARK " *"

typedef bool row_filter(const struct outcome *outcome, const struct comparison_row *row);

static bool is_open(const struct outcome *outcome, const struct comparison_row *row)
{
	return row->change.verdict == VERDICT_INCONCLUSIVE && !row->new->exact;
}

static bool is_listed(const struct outcome *outcome, const struct comparison_row *row)
{
	if (row->kind != ROW_COMPARED || is_open(outcome, row))
		return false;
	return outcome->unfolded || verdict_is_alarm(row->change.verdict) ||
	       (row->new->exact && row->change.pct != 0);
}

static bool is_folded(const struct outcome *outcome, const struct comparison_row *row)
{
	return row->change.verdict == VERDICT_SAME && !is_listed(outcome, row);
}

static bool is_unstable(const struct comparison_row *row)
{
	return row->old->status == STATUS_UNSTABLE || row->new->status == STATUS_UNSTABLE;
}

static bool is_listed_unstable(const struct outcome *outcome, const struct comparison_row *row)
{
	return is_listed(outcome, row) && row->new->exact &&is_unstable(row);
}

static bool is_floor_bound(const struct outcome *outcome, const struct comparison_row *row)
{
	return floor_explains(&outcome->floor, row);
}

static bool has_few_runs(const struct outcome *outcome, const struct comparison_row *row)
{
	return row->kind == ROW_COMPARED && !row->new->exact &&isnan(row->change.low_pct);
}

static size_t count_rows(const struct outcome *outcome, row_filter *wanted)
{
	size_t count = 0;

	for (size_t i = 0; i < outcome->comparison.count; i++)
		count += wanted(outcome, &outcome->comparison.rows[i]);
	return count;
}

static void add_pct(struct strbuf *text, double pct)
{
	if (fabs(pct) >= 1e5)
		strbuf_addf(text, "%+.0e", pct);
	else
		strbuf_addf(text, "%+.*f", fabs(pct) >= 100 ? 0 : fabs(pct) >= 1 ? 1 : 2, pct);
}

static void add_spread(struct strbuf *text, const struct comparison_row *row)
{
	if (row->new->exact) {
		strbuf_addf(text, "%+.6g", row->change.new - row->change.old);
	} else if (isnan(row->change.low_pct)) {
		strbuf_addstr(text, "-");
	} else {
		add_pct(text, row->change.low_pct);
		strbuf_addstr(text, "..");
		add_pct(text, row->change.high_pct);
	}
}

static void push_row(struct grid *grid, const struct outcome *outcome,
		     const struct comparison_row *row)
{
	struct strbuf text = { 0 };

	strvec_pushf(&grid->cells, "%s%s%s", row->name,
		     is_listed_unstable(outcome, row) ? " ~" : "",
		     is_floor_bound(outcome, row) ? FLOOR_MARK : "");
	grid_figure(grid, row->change.old);
	grid_figure(grid, row->change.new);
	add_pct(&text, row->change.pct);
	strvec_pushf(&grid->cells, "%s%s", text.data, unit_is_share(row->unit) ? " pt" : "%");
	strbuf_truncate(&text, 0);
	add_spread(&text, row);
	strvec_push(&grid->cells, text.data);
	if (!is_open(outcome, row))
		strvec_push(&grid->cells, verdict_name(row->change.verdict));
	else if (row->change.more_runs)
		strvec_pushf(&grid->cells, "%zu", row->change.more_runs);
	else
		strvec_pushf(&grid->cells, ">%d", MORE_RUNS_MAX);
	strbuf_free(&text);
}

/* The first @limit wanted rows, in a grid for each unit. The unit with the worst row leads. */
static void write_grids(const struct prose *prose, row_filter *wanted, size_t limit)
{
	const struct outcome *outcome = prose->outcome;
	const struct comparison_row *first = outcome->comparison.rows;
	const struct comparison_row *end = first;
	struct strvec units = { 0 };

	while (limit && end < first + outcome->comparison.count)
		limit -= wanted(outcome, end++);
	for (; first < end; first++) {
		struct grid grid = { .columns = 6 };

		if (!wanted(outcome, first) || strvec_has(&units, first->unit))
			continue;
		strvec_push(&units, first->unit);
		strvec_pushf(&grid.cells, "case (%s)", first->unit);
		strvec_pushl(&grid.cells, "old", "new", "change",
			     first->new->exact ? "by" : "interval",
			     is_open(outcome, first) ? "more runs" : "verdict", NULL);
		for (const struct comparison_row *row = first; row < end; row++) {
			if (wanted(outcome, row) && !strcmp(row->unit, first->unit))
				push_row(&grid, outcome, row);
		}
		prose_grid(prose, &grid);
	}
	strvec_free(&units);
}

static void write_footnotes(const struct prose *prose)
{
	const struct outcome *outcome = prose->outcome;
	const struct change *floor = &outcome->floor.change;

	if (count_rows(outcome, is_floor_bound))
		prose_say(
			prose,
			"The syscall floor moved by %+.4g %s a call. That is as much as the cases marked *, so their cause is the kernel's entry path and not perf.",
			floor->new - floor->old, outcome->floor.unit);
	if (count_rows(outcome, is_listed_unstable))
		prose_say(
			prose,
			"The cases marked ~ are unstable: no one count dominates, so only a change beyond their spread is called.");
}

/* How many more runs would settle half of the open cases; 0 if no number would. */
static size_t typical_more_runs(const struct outcome *outcome, size_t open)
{
	double *runs = xcalloc(open, sizeof(*runs));
	size_t count = 0;
	size_t typical;

	for (size_t i = 0; i < outcome->comparison.count; i++) {
		const struct comparison_row *row = &outcome->comparison.rows[i];

		if (is_open(outcome, row) && row->change.more_runs)
			runs[count++] = (double)row->change.more_runs;
	}
	values_sort(runs, count);
	typical = 2 * count >= open ? (size_t)runs[(open - 1) / 2] : 0;
	free(runs);
	return typical;
}

static void write_inconclusive(const struct prose *prose)
{
	const struct outcome *outcome = prose->outcome;
	size_t open = count_rows(outcome, is_open);
	bool cut = !outcome->unfolded && open > INCONCLUSIVE_SHOWN;
	const char *which = open == 1 ? "it" : "half of them";
	struct strbuf text = { 0 };
	size_t more;

	if (!open)
		return;
	more = typical_more_runs(outcome, open);
	if (count_rows(outcome, has_few_runs))
		strbuf_addf(&text, "With under %d runs a side, only a gross change is called. ",
			    RUNS_FOR_INTERVAL);
	if (more)
		strbuf_addf(&text, "About %zu more run%s a side (run --runs %zu) would settle %s.",
			    more, text_plural(more), more, which);
	else
		strbuf_addf(&text, "More runs would not settle %s; raise --threshold.", which);
	prose_say(prose, "%zu inconclusive. %s%s", open, text.data,
		  cut ? " The largest follow; --all shows the rest." : "");
	write_grids(prose, is_open, cut ? INCONCLUSIVE_SHOWN : open);
	strbuf_free(&text);
}

static void write_folded(const struct prose *prose)
{
	const struct outcome *outcome = prose->outcome;
	size_t folded = count_rows(outcome, is_folded);

	if (folded)
		prose_say(prose, "%zu unchanged case%s not shown.", folded,
			  folded == 1 ? " is" : "s are");
}

/* One item for the rows from @first on that share its kind and reason. */
static void write_group(const struct prose *prose, const struct comparison_row *first)
{
	const struct comparison *comparison = &prose->outcome->comparison;
	const struct comparison_row *end = comparison->rows + comparison->count;
	size_t limit = prose->outcome->unfolded ? comparison->count : NAMES_SHOWN;
	struct strbuf text = { 0 };
	size_t count = 0;

	for (const struct comparison_row *row = first; row < end; row++) {
		if (row->kind == first->kind && text_equal(row->reason, first->reason) &&
		    count++ < limit)
			strbuf_addf(&text, "%s%s", text.length ? ", " : "", row->name);
	}
	if (count > limit)
		strbuf_addf(&text, " and %zu more", count - limit);
	if (first->reason)
		strbuf_addf(&text, " (%s%s)", first->kind == ROW_ADDED ? "was " : "",
			    first->reason);
	prose_item(prose, "%s", strbuf_text(&text));
	strbuf_free(&text);
}

static void write_kind(const struct prose *prose, enum row_kind kind, const char *heading)
{
	const struct comparison *comparison = &prose->outcome->comparison;
	struct strvec reasons = { 0 };

	for (size_t i = 0; i < comparison->count; i++) {
		const struct comparison_row *row = &comparison->rows[i];
		const char *reason = row->reason ? row->reason : "";

		if (row->kind != kind || strvec_has(&reasons, reason))
			continue;
		if (!reasons.count)
			prose_say(prose, "%s", heading);
		strvec_push(&reasons, reason);
		write_group(prose, row);
	}
	strvec_free(&reasons);
}

void changes_write(const struct prose *prose)
{
	write_kind(prose, ROW_BROKEN, "These worked and now fail, which counts as slower:");
	write_grids(prose, is_listed, SIZE_MAX);
	write_footnotes(prose);
	write_inconclusive(prose);
	write_folded(prose);
	write_kind(prose, ROW_MISMATCHED, "Incomparable:");
	write_kind(prose, ROW_ADDED, "Added, so measured on the new side only:");
	write_kind(prose, ROW_VANISHED, "Vanished, so measured on the old side only:");
}
