#include "harness/explain/render.h"

#include "common/wrap.h"
#include "harness/explain/changes.h"
#include "harness/explain/sheet.h"

#include <math.h>
#include <string.h>

#define WIDTH 76
/* Sampled rows below this share of the total are noise, and are folded. */
#define SAMPLED_SHARE_LEAST 0.002

static struct changes sorted_changes(const struct breakdown *before, const struct breakdown *after)
{
	struct changes changes = changes_join(before->profile, after ? after->profile : NULL);

	changes_sort(&changes);
	return changes;
}

static bool stands_out(const struct breakdown *before, const struct function_change *change)
{
	if (!before->sampled)
		return function_changed(change);
	return fabs(change->new.cost - change->old.cost) >=
	       SAMPLED_SHARE_LEAST * before->profile->nodes->total;
}

/* The time that each function sleeps, as its cost. */
static struct changes find_sleepers(const struct breakdown *before, const struct breakdown *after)
{
	const struct breakdown *sides[] = { before, after };
	struct profile sleeps[2] = { 0 };
	struct changes sleepers;

	for (size_t side = 0; side < 2 && sides[side]; side++) {
		const struct profile *profile = sides[side]->profile;

		for (const struct profile_node *node = profile->nodes;
		     node < profile->nodes + profile->count; node++) {
			if (!strcmp(node->function, PROFILE_ASLEEP))
				*ARRAY_PUSH(sleeps[side].nodes, sleeps[side].count) =
					(struct profile_node){
						breakdown_sleeper(profile, node)->function,
						.own = node->own,
					};
		}
	}
	sleepers = changes_join(&sleeps[0], &sleeps[1]);
	profile_free(&sleeps[0]);
	profile_free(&sleeps[1]);
	return sleepers;
}

/* A function that sleeps comes first, with that time on a row beneath it. */
static void add_functions(struct sheet *sheet, const struct changes *changes)
{
	CLEANUP(changes_free) struct changes sleepers = find_sleepers(sheet->before, sheet->after);
	const struct function_change *end = changes->items + changes->count;
	size_t folded = 0;

	for (const struct function_change *change = changes->items; change < end; change++) {
		const struct function_change *sleep = changes_find(&sleepers, change->function);

		if (!sleep)
			continue;
		sheet_add(sheet, &change->old, &change->new, "%s", change->function);
		sheet_add(sheet, &sleep->old, &sleep->new, "  " PROFILE_ASLEEP);
	}
	for (const struct function_change *change = changes->items; change < end; change++) {
		if (changes_find(&sleepers, change->function) ||
		    (sleepers.count && !strcmp(change->function, PROFILE_ASLEEP)))
			continue;
		if (stands_out(sheet->before, change))
			sheet_add(sheet, &change->old, &change->new, "%s", change->function);
		else
			folded += change->old.cost != 0 || change->new.cost != 0;
	}
	sheet_add_total(sheet, folded,
			sheet->after && !sheet->before->sampled ? "unchanged function" :
								  "other function");
}

static void add_operations(struct sheet *sheet, const struct changes *changes)
{
	for (enum operation operation = 0; operation < OPERATION_KINDS; operation++) {
		for (const struct function_change *change = changes->items;
		     change < changes->items + changes->count; change++) {
			const struct spending old = { .cost = change->old.operations[operation] };
			const struct spending new = { .cost = change->new.operations[operation] };

			if (old.cost != new.cost)
				sheet_add(sheet, &old, &new, "%s in %s", operation_name(operation),
					  change->function);
		}
	}
}

void render_table(const struct breakdown *before, const struct breakdown *after, struct strbuf *out)
{
	CLEANUP(changes_free) struct changes changes = sorted_changes(before, after);
	struct sheet functions = { before, after, "function", .shares = true };
	struct sheet operations = { before, after, "expensive operations" };

	add_functions(&functions, &changes);
	sheet_finish_text(&functions, WIDTH, out);
	add_operations(&operations, &changes);
	if (operations.count)
		strbuf_addch(out, '\n');
	sheet_finish_text(&operations, WIDTH, out);
}

void render_csv(const struct breakdown *before, const struct breakdown *after, struct strbuf *out)
{
	CLEANUP(changes_free) struct changes changes = sorted_changes(before, after);
	CLEANUP(changes_free) struct changes sleepers = find_sleepers(before, after);
	struct sheet sheet = { before, after };

	for (const struct function_change *sleep = sleepers.items;
	     sleep < sleepers.items + sleepers.count; sleep++)
		sheet_add(&sheet, &sleep->old, &sleep->new, PROFILE_ASLEEP " in %s",
			  sleep->function);
	for (const struct function_change *change = changes.items;
	     change < changes.items + changes.count; change++) {
		if ((change->old.cost != 0 || change->new.cost != 0) &&
		    strcmp(change->function, PROFILE_ASLEEP) != 0)
			sheet_add(&sheet, &change->old, &change->new, "%s", change->function);
	}
	sheet_finish_csv(&sheet, out);
}

/* The two sides with the same nodes, so that an index means one call path in both. */
struct aligned {
	struct profile old;
	struct profile new;
};

static struct aligned align(const struct breakdown *before, const struct breakdown *after)
{
	CLEANUP(tree_free) struct tree tree = tree_open();
	struct aligned aligned = { 0 };

	tree_add_profile(&tree, 0, before->profile);
	if (after)
		tree_add_profile(&tree, 1, after->profile);
	tree_flatten(&tree, 0, &aligned.old);
	tree_flatten(&tree, 1, &aligned.new);
	return aligned;
}

static void aligned_free(struct aligned *aligned)
{
	profile_free(&aligned->old);
	profile_free(&aligned->new);
}

static struct function_change with_callees(const struct aligned *aligned, size_t index)
{
	const struct profile_node *old = &aligned->old.nodes[index];
	const struct profile_node *new = &aligned->new.nodes[index];
	struct function_change change = { old->function, old->own, new->own };

	change.old.cost = old->total;
	change.new.cost = new->total;
	return change;
}

void render_tree(const struct breakdown *before, const struct breakdown *after, struct strbuf *out)
{
	CLEANUP(aligned_free) struct aligned aligned = align(before, after);
	AUTO_FREE bool *shown = xcalloc(aligned.old.count, sizeof(*shown));
	struct sheet sheet = { before, after, "function, with its callees", .shares = true };

	for (size_t i = aligned.old.count; i--;) {
		const struct function_change change = with_callees(&aligned, i);

		shown[i] |= !i || stands_out(before, &change);
		shown[aligned.old.nodes[i].parent] |= shown[i];
	}
	for (size_t i = 0; i < aligned.old.count; i++) {
		const struct function_change change = with_callees(&aligned, i);

		if (shown[i])
			sheet_add(&sheet, &change.old, &change.new, "%*s%s",
				  2 * (int)aligned.old.nodes[i].depth, "", change.function);
	}
	sheet_finish_text(&sheet, 0, out);
}

void render_folded(const struct breakdown *before, const struct breakdown *after,
		   struct strbuf *out)
{
	CLEANUP(aligned_free) struct aligned aligned = align(before, after);
	AUTO_FREE size_t *path_lengths = xcalloc(aligned.old.count, sizeof(*path_lengths));
	CLEANUP(strbuf_free) struct strbuf path = { 0 };
	int decimals = before->sampled ? 3 : 0;

	for (size_t i = 0; i < aligned.old.count; i++) {
		const struct profile_node *old = &aligned.old.nodes[i];
		const struct profile_node *new = &aligned.new.nodes[i];

		strbuf_truncate(&path, path_lengths[old->parent]);
		strbuf_addf(&path, "%s%s", i ? ";" : "", old->function);
		path_lengths[i] = path.length;
		if (old->own.cost == 0 && new->own.cost == 0)
			continue;
		strbuf_addf(out, "%s %.*f", path.data, decimals, old->own.cost);
		if (after)
			strbuf_addf(out, " %.*f", decimals, new->own.cost);
		strbuf_addch(out, '\n');
	}
}

static void add_paragraph(struct strbuf *out, const char *text)
{
	strbuf_addch(out, '\n');
	wrap_add(out, &(struct wrap){ .lead = "", .columns = WIDTH }, text);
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
