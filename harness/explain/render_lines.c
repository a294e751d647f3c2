/* Cost by source line. The source itself is not stored, so lines are matched by what they cost. */
#include "common/text.h"
#include "harness/explain/changes.h"
#include "harness/explain/render.h"
#include "harness/explain/sheet.h"

#include <math.h>
#include <string.h>

/* What it counts for when a shifted line meets one of its function, and one that costs the same. */
#define SCORE_MET 1
#define SCORE_EQUAL 4
#define SCORE_NEW_SHIFT (-3)

struct line {
	const char *source; /* "" without one */
	long number;
	const char *function;
	struct spending old;
	struct spending new;
	long old_number; /* before it was shifted */
};

struct lines {
	struct line *items;
	size_t count;
};

static int compare_places(const void *a, const void *b)
{
	const struct line *first = a;
	const struct line *second = b;

	return strcmp(first->source, second->source)					   ?:
		       (first->number > second->number) - (first->number < second->number) ?:
		       strcmp(first->function, second->function);
}

/* Sorts the lines, and makes one of those in the same place. */
static void settle(struct lines *lines)
{
	size_t kept = 0;

	if (lines->count)
		qsort(lines->items, lines->count, sizeof(*lines->items), compare_places);
	for (const struct line *line = lines->items; line != lines->items + lines->count; line++) {
		struct line *last = kept ? &lines->items[kept - 1] : NULL;

		if (!last || compare_places(last, line)) {
			lines->items[kept++] = *line;
			continue;
		}
		last->old.cost += line->old.cost;
		last->new.cost += line->new.cost;
	}
	lines->count = kept;
}

static void gather(struct lines *lines, const struct profile *profile, bool is_new)
{
	for (size_t i = 0; i < profile->stretch_count; i++) {
		const struct stretch *stretch = &profile->stretches[i];

		for (const struct instruction *at = stretch->first;
		     at < stretch->first + stretch->count; at++) {
			struct line *line = ARRAY_PUSH(lines->items, lines->count);
			long number = at->source ? at->line : 0;

			*line = (struct line){ at->source ?: "", number, at->function,
					       .old_number = number };
			(is_new ? &line->new : &line->old)->cost = stretch->times;
		}
	}
	settle(lines);
}

static int score(const struct line *line, long shift, const struct lines *new)
{
	const struct line key = { line->source, line->number + shift, line->function };
	const struct line *met = bsearch(&key, new->items, new->count, sizeof(key), compare_places);

	return !met ? 0 : met->new.cost == line->old.cost ? SCORE_EQUAL : SCORE_MET;
}

static int compare_shifts(const void *a, const void *b)
{
	long first = *(const long *)a;
	long second = *(const long *)b;

	return labs(first) != labs(second) ? (labs(first) < labs(second) ? -1 : 1) :
					     (first > second) - (first < second);
}

/* Each shift that would lay some line on its equal, the smallest first. The caller frees them. */
static long *list_shifts(const struct line *old, size_t count, const struct lines *new,
			 size_t *shift_count)
{
	long *shifts = NULL;
	size_t all = 0;

	*ARRAY_PUSH(shifts, all) = 0;
	for (const struct line *line = old; line < old + count; line++) {
		for (const struct line *other = new->items; other < new->items + new->count;
		     other++) {
			if (other->new.cost == line->old.cost &&
			    !strcmp(other->function, line->function) &&
			    !strcmp(other->source, line->source))
				*ARRAY_PUSH(shifts, all) = other->number - line->number;
		}
	}
	qsort(shifts, all, sizeof(*shifts), compare_shifts);
	*shift_count = 1;
	for (size_t i = 1; i < all; i++) {
		if (shifts[i] != shifts[*shift_count - 1])
			shifts[(*shift_count)++] = shifts[i];
	}
	return shifts;
}

static size_t index_of_best(const long *scores, size_t count)
{
	size_t best = 0;

	for (size_t i = 1; i < count; i++)
		best = scores[i] > scores[best] ? i : best;
	return best;
}

/*
 * Renumbers the old lines of one file. An edit shifts all that follow it by one amount, so this
 * is Viterbi's search for the shifts that meet most lines and change least often.
 */
static void follow_file(struct line *old, size_t count, const struct lines *new)
{
	size_t width;
	AUTO_FREE long *shifts = list_shifts(old, count, new, &width);
	AUTO_FREE size_t *came_from = xcalloc(count * width, sizeof(*came_from));
	AUTO_FREE long *scores = xcalloc(width, sizeof(*scores));
	size_t at;

	for (size_t i = 0; i < count; i++) {
		size_t leader = index_of_best(scores, width);
		long fresh = scores[leader] + SCORE_NEW_SHIFT;

		for (size_t j = 0; j < width; j++) {
			came_from[i * width + j] = scores[j] >= fresh ? j : leader;
			scores[j] = MAX(scores[j], fresh) + score(&old[i], shifts[j], new);
		}
	}
	at = index_of_best(scores, width);
	for (size_t i = count; i--; at = came_from[i * width + at])
		old[i].number += shifts[at];
}

static struct lines join(const struct breakdown *before, const struct breakdown *after)
{
	struct lines lines = { 0 };
	struct lines new = { 0 };

	gather(&lines, before->profile, false);
	if (after)
		gather(&new, after->profile, true);
	for (size_t first = 0, end = 1; new.count &&end <= lines.count; end++) {
		if (end < lines.count &&
		    !strcmp(lines.items[end].source, lines.items[first].source))
			continue;
		follow_file(lines.items + first, end - first, &new);
		first = end;
	}
	for (size_t i = 0; i < new.count; i++)
		*ARRAY_PUSH(lines.items, lines.count) = new.items[i];
	free(new.items);
	settle(&lines);
	return lines;
}

static int compare_changes(const void *a, const void *b)
{
	const struct line *first = a;
	const struct line *second = b;
	double lead =
		fabs(first->new.cost - first->old.cost) - fabs(second->new.cost - second->old.cost);

	return lead != 0 ? (lead > 0 ? -1 : 1) : compare_places(a, b);
}

static void add_line(struct sheet *sheet, const struct line *line)
{
	bool gone = sheet->after && line->new.cost == 0;

	if (!*line->source)
		sheet_add(sheet, &line->old, &line->new, "%s", line->function);
	else
		sheet_add(sheet, &line->old, &line->new, "%s %s:%ld%s", line->function,
			  line->source, gone ? line->old_number : line->number,
			  gone ? " (old)" : "");
}

void render_lines(const struct breakdown *before, const struct breakdown *after, struct strbuf *out)
{
	CLEANUP(changes_free)
	struct changes changes = changes_join(before->profile, after ? after->profile : NULL);
	const struct function_change *asleep = changes_find(&changes, PROFILE_ASLEEP);
	struct sheet sheet = { before, after, "function and line", .shares = true };
	struct lines lines = join(before, after);
	size_t folded = 0;

	if (asleep)
		sheet_add(&sheet, &asleep->old, &asleep->new, PROFILE_ASLEEP);
	if (lines.count)
		qsort(lines.items, lines.count, sizeof(*lines.items), compare_changes);
	for (const struct line *line = lines.items; line != lines.items + lines.count; line++) {
		const struct function_change *change = changes_find(&changes, line->function);

		if (line->old.cost != line->new.cost && change &&function_changed(change))
			add_line(&sheet, line);
		else
			folded++;
	}
	sheet_add_total(&sheet, folded, "other line");
	sheet_finish_text(&sheet, 0, out);
	free(lines.items);
}
