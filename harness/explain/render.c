#include "harness/explain/render.h"

#include "common/text.h"
#include "harness/csv/writer.h"
#include "harness/util/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define WIDTH 76
/* Sampled rows below this share of the total are noise, and are folded. */
#define SAMPLED_SHARE_LEAST 0.002

/* A table on its way. Figures come first, so that a long name cannot push them out of line. */
struct sheet {
	const struct breakdown *before;
	const struct breakdown *after;
	struct table table;
	bool calls;
};

static double change_of(const struct tally_pair *pair)
{
	return pair->after.cost - pair->before.cost;
}

static int compare_pairs(const void *a, const void *b)
{
	const struct tally_pair *first = a;
	const struct tally_pair *second = b;
	double first_size = fabs(change_of(first));
	double second_size = fabs(change_of(second));

	if (first_size == second_size) {
		first_size = first->after.cost;
		second_size = second->after.cost;
	}
	if (first_size != second_size)
		return first_size > second_size ? -1 : 1;
	return strcmp(first->name, second->name);
}

/* With one profile, a row's change is its cost, so one order serves both. */
static struct tally_pair *sorted_pairs(const struct tally *before, const struct tally *after,
				       size_t *count)
{
	struct tally_pair *pairs = tally_join(before, after, count);

	qsort(pairs, *count, sizeof(*pairs), compare_pairs);
	return pairs;
}

static struct sheet sheet_open(const struct breakdown *before, const struct breakdown *after,
			       bool calls, const char *heading)
{
	struct sheet sheet = { before, after, .calls = calls && before->stepped };

	table_column(&sheet.table, after ? "old" : before->unit, ALIGN_RIGHT);
	table_column(&sheet.table, after ? "new" : "share", ALIGN_RIGHT);
	if (after)
		table_column(&sheet.table, "change", ALIGN_RIGHT);
	if (sheet.calls)
		table_column(&sheet.table, "calls", ALIGN_RIGHT);
	table_column(&sheet.table, heading, ALIGN_LEFT);
	return sheet;
}

static void add_calls(struct sheet *sheet, const struct tally_pair *pair)
{
	if (sheet->after && pair->before.calls != pair->after.calls)
		table_cell(&sheet->table, "%.0f->%.0f", pair->before.calls, pair->after.calls);
	else if (pair->before.calls > 0)
		table_cell(&sheet->table, "%.0f", pair->before.calls);
	else
		table_cell(&sheet->table, "%s", "");
}

static void sheet_add(struct sheet *sheet, const struct tally_pair *pair, int depth)
{
	struct table *table = &sheet->table;
	int decimals = sheet->before->stepped ? 0 : 1;
	double change = change_of(pair);

	table_cell(table, "%.*f", decimals, pair->before.cost);
	if (sheet->after) {
		table_cell(table, "%.*f", decimals, pair->after.cost);
		table_cell(table, change != 0 ? "%+.*f" : "%.*f", decimals, change);
	} else {
		table_cell(table, "%.1f%%", 100 * pair->before.cost / sheet->before->total);
	}
	if (sheet->calls)
		add_calls(sheet, pair);
	table_cell(table, "%*s%s", 2 * depth, "", pair->name);
}

static void sheet_close_narrow(struct sheet *sheet, struct strbuf *out)
{
	struct strvec lines = { 0 };
	struct strbuf text = { 0 };

	table_finish(&sheet->table, "", &text);
	strvec_split(&lines, strbuf_text(&text), "\n");
	for (size_t i = 0; i < lines.count; i++)
		strbuf_addf(out, strlen(lines.items[i]) > WIDTH ? "%.73s...\n" : "%s\n",
			    lines.items[i]);
	strvec_free(&lines);
	strbuf_free(&text);
}

static bool is_noise(const struct sheet *sheet, double size)
{
	return !sheet->before->stepped && fabs(size) < SAMPLED_SHARE_LEAST * sheet->before->total;
}

static bool has_changed(const struct tally_pair *pair)
{
	return change_of(pair) != 0 || pair->before.calls != pair->after.calls;
}

static bool function_stands_out(const struct sheet *sheet, const struct tally_pair *pair)
{
	return has_changed(pair) && !is_noise(sheet, change_of(pair));
}

/* Lines move between kernels, so they say something only where the function changed. */
static bool line_stands_out(const struct sheet *sheet, const struct tally_pair *pair)
{
	const struct tally_row *before;
	const struct tally_row *after;
	char *function;

	if (!sheet->after)
		return true;
	function = xstrndup(pair->name, strcspn(pair->name, *pair->name == '[' ? "" : " "));
	before = tally_find(&sheet->before->functions, function);
	after = tally_find(&sheet->after->functions, function);
	free(function);
	return has_changed(pair) && (!before || !after || before->cost != after->cost);
}

static void add_rows(struct sheet *sheet, const struct tally *before, const struct tally *after,
		     const char *noun,
		     bool (*stands_out)(const struct sheet *sheet, const struct tally_pair *pair))
{
	struct tally_pair total = { "total", .before.cost = sheet->before->total,
				    .after.cost = sheet->after ? sheet->after->total : 0 };
	struct tally_pair rest = { 0 };
	size_t folded = 0;
	size_t count;
	struct tally_pair *pairs = sorted_pairs(before, after, &count);
	char *label;

	for (size_t i = 0; i < count; i++) {
		if (stands_out(sheet, &pairs[i])) {
			sheet_add(sheet, &pairs[i], 0);
			continue;
		}
		rest.before.cost += pairs[i].before.cost;
		rest.after.cost += pairs[i].after.cost;
		folded++;
	}
	label = xasprintf("(%zu %s%s)", folded, noun, text_plural(folded));
	rest.name = label;
	if (folded)
		sheet_add(sheet, &rest, 0);
	sheet_add(sheet, &total, 0);
	free(label);
	free(pairs);
}

void render_table(const struct breakdown *before, const struct breakdown *after, struct strbuf *out)
{
	struct sheet sheet = sheet_open(before, after, true, "function");

	add_rows(&sheet, &before->functions, after ? &after->functions : NULL,
		 after && before->stepped ? "unchanged function" : "other function",
		 function_stands_out);
	sheet_close_narrow(&sheet, out);
}

void render_lines(const struct breakdown *before, const struct breakdown *after, struct strbuf *out)
{
	struct sheet sheet = sheet_open(before, after, false, "function and line");

	add_rows(&sheet, &before->lines, after ? &after->lines : NULL, "other line",
		 line_stands_out);
	table_finish(&sheet.table, "", out);
}

/* Gives each path, and each beginning of one, the cost of all beneath it. Callers come first. */
static void include_callees(const struct tally *stacks, struct tally *inclusive)
{
	for (size_t i = 0; i < stacks->count; i++) {
		const struct tally_row *row = stacks->rows[i];
		char *path = xstrdup(row->name);

		for (char *end = path; (end = strchr(end, STACK_SEPARATOR)); end++) {
			*end = '\0';
			tally_row(inclusive, path)->cost += row->cost;
			*end = STACK_SEPARATOR;
		}
		tally_row(inclusive, path)->cost += row->cost;
		tally_row(inclusive, path)->calls = row->calls;
		free(path);
	}
}

/* Its index plus one, or 0 for a root. */
static size_t find_caller(const struct tally_pair *pairs, size_t callee)
{
	const char *path = pairs[callee].name;
	const char *end = strrchr(path, STACK_SEPARATOR);

	for (size_t i = callee; end && i--;) {
		if (!strncmp(pairs[i].name, path, (size_t)(end - path)) &&
		    !pairs[i].name[end - path])
			return i + 1;
	}
	return 0;
}

/* Indexes into the pairs, plus one, so that 0 is none. Entry 0 stands above the roots. */
struct branch {
	size_t caller;
	size_t first_callee;
	size_t next;
};

/* Links what stands out, and the callers on the way to it. The caller frees the array. */
static struct branch *link_branches(const struct sheet *sheet, const struct tally_pair *pairs,
				    size_t count)
{
	struct branch *branches = xcalloc(count + 1, sizeof(*branches));

	for (size_t i = count; i; i--) {
		struct branch *branch = &branches[i];

		branch->caller = find_caller(pairs, i - 1);
		if (branch->caller && !branch->first_callee &&
		    !function_stands_out(sheet, &pairs[i - 1]))
			continue;
		branch->next = branches[branch->caller].first_callee;
		branches[branch->caller].first_callee = i;
	}
	return branches;
}

static void add_branches(struct sheet *sheet, const struct tally_pair *pairs, size_t count)
{
	struct branch *branches = link_branches(sheet, pairs, count);
	int depth = 0;

	for (size_t at = branches->first_callee; at;) {
		struct tally_pair pair = pairs[at - 1];

		if (depth)
			pair.name = strrchr(pair.name, STACK_SEPARATOR) + 1;
		sheet_add(sheet, &pair, depth);
		if (branches[at].first_callee) {
			at = branches[at].first_callee;
			depth++;
			continue;
		}
		for (; at && !branches[at].next; depth--)
			at = branches[at].caller;
		at = branches[at].next;
	}
	free(branches);
}

void render_tree(const struct breakdown *before, const struct breakdown *after, struct strbuf *out)
{
	struct sheet sheet = sheet_open(before, after, true, "function, with its callees");
	struct tally inclusive[2] = { 0 };
	struct tally_pair *pairs;
	size_t count;

	include_callees(&before->stacks, &inclusive[0]);
	if (after)
		include_callees(&after->stacks, &inclusive[1]);
	pairs = tally_join(&inclusive[0], &inclusive[1], &count);
	add_branches(&sheet, pairs, count);
	table_finish(&sheet.table, "", out);
	free(pairs);
	tally_free(&inclusive[0]);
	tally_free(&inclusive[1]);
}

void render_csv(const struct breakdown *before, const struct breakdown *after, struct strbuf *out)
{
	int decimals = before->stepped ? 0 : 3;
	size_t count;
	struct tally_pair *pairs =
		sorted_pairs(&before->functions, after ? &after->functions : NULL, &count);

	if (after)
		csvout_row(out, "function", "old", "new", "change", NULL);
	else
		csvout_row(out, "function", "cost", NULL);
	for (size_t i = 0; i < count; i++) {
		if (pairs[i].before.cost == 0 && pairs[i].after.cost == 0)
			continue;
		csvout_text(out, pairs[i].name);
		csvout_fixed(out, pairs[i].before.cost, decimals);
		if (after) {
			csvout_fixed(out, pairs[i].after.cost, decimals);
			csvout_fixed(out, change_of(&pairs[i]), decimals);
		}
		csvout_end(out);
	}
	free(pairs);
}

void render_folded(const struct breakdown *before, const struct breakdown *after,
		   struct strbuf *out)
{
	int decimals = before->stepped ? 0 : 3;
	size_t count;
	struct tally_pair *pairs =
		tally_join(&before->stacks, after ? &after->stacks : NULL, &count);

	for (size_t i = 0; i < count; i++) {
		if (pairs[i].before.cost == 0 && pairs[i].after.cost == 0)
			continue;
		strbuf_addf(out, "%s %.*f", pairs[i].name, decimals, pairs[i].before.cost);
		if (after)
			strbuf_addf(out, " %.*f", decimals, pairs[i].after.cost);
		strbuf_addch(out, '\n');
	}
	free(pairs);
}

static void add_paragraph(struct strbuf *out, const char *text)
{
	struct strvec words = { 0 };
	size_t column = WIDTH;

	strvec_split(&words, text, " ");
	for (size_t i = 0; i < words.count; i++) {
		size_t length = strlen(words.items[i]);
		bool fits = column + 1 + length <= WIDTH;

		strbuf_addf(out, "%c%s", fits ? ' ' : '\n', words.items[i]);
		column = fits ? column + 1 + length : length;
	}
	strbuf_addch(out, '\n');
	strvec_free(&words);
}

void render_notes(const struct breakdown *before, const struct breakdown *after, struct strbuf *out)
{
	for (size_t i = 0; i < before->notes.count; i++)
		add_paragraph(out, before->notes.items[i]);
	for (size_t i = 0; after && i < after->notes.count; i++) {
		if (!strvec_has(&before->notes, after->notes.items[i]))
			add_paragraph(out, after->notes.items[i]);
	}
}
