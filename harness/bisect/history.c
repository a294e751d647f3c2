#include "harness/bisect/history.h"

#include <stdlib.h>

size_t history_add_outside(struct history *history)
{
	struct revision *revision = ARRAY_PUSH(history->revisions, history->count);

	revision->child = NO_REVISION;
	revision->after_good = history->count - 1 == GOOD_REVISION;
	return history->count - 1;
}

size_t history_add(struct history *history, const size_t *parents, size_t parent_count)
{
	size_t number = history_add_outside(history);
	struct revision *revision = &history->revisions[number];

	revision->inside = true;
	revision->parents = xcalloc(parent_count + 1, sizeof(*parents));
	revision->parent_count = parent_count;
	for (size_t i = 0; i < parent_count; i++) {
		revision->parents[i] = parents[i];
		revision->after_good |= history->revisions[parents[i]].after_good;
	}
	return number;
}

static bool is_new(const struct revision *revision)
{
	return revision->inside && revision->child == NO_REVISION;
}

/*
 * The main chain has to reach the good end. A branch that merged the mainline back in is
 * followed into the mainline, since its own first parent lacks what happened there.
 */
static void choose_lead(const struct history *history, struct revision *revision, bool on_main)
{
	for (size_t i = 0; i < revision->parent_count; i++) {
		size_t number = revision->parents[i];
		const struct revision *parent = &history->revisions[number];

		if (on_main ? parent->after_good : !is_new(parent)) {
			revision->parents[i] = revision->parents[0];
			revision->parents[0] = number;
			return;
		}
	}
}

struct frame {
	size_t revision;
	size_t next_parent;
	bool on_main;
};

/* A depth-first walk with a stack of its own, since a chain can have a million commits. */
void history_divide(struct history *history)
{
	struct frame *stack = xcalloc(history->count, sizeof(*stack));
	size_t depth = 0;

	history->order = xcalloc(history->count, sizeof(*history->order));
	stack[depth++] = (struct frame){ .revision = history->count - 1, .on_main = true };
	while (depth) {
		struct frame *frame = &stack[depth - 1];
		struct revision *revision = &history->revisions[frame->revision];
		size_t slot = frame->next_parent++;

		if (!slot)
			choose_lead(history, revision, frame->on_main);
		if (slot <= 1)
			revision->first_place = history->inside_count;
		if (slot == revision->parent_count) {
			revision->place = history->inside_count++;
			history->order[revision->place] = frame->revision;
			depth--;
		} else if (is_new(&history->revisions[revision->parents[slot]])) {
			history->revisions[revision->parents[slot]].child = frame->revision;
			stack[depth++] = (struct frame){ .revision = revision->parents[slot],
							 .on_main = frame->on_main && !slot };
		}
	}
	free(stack);
}

void history_free(struct history *history)
{
	for (size_t i = 0; i < history->count; i++)
		free(history->revisions[i].parents);
	free(history->revisions);
	free(history->order);
	*history = (struct history){ 0 };
}

static struct chain chain_to(const struct history *history, size_t tip)
{
	struct chain chain = { 0 };
	size_t at = tip;

	*ARRAY_PUSH(chain.revisions, chain.count) = tip;
	while (history->revisions[at].parent_count) {
		size_t parent = history->revisions[at].parents[0];

		*ARRAY_PUSH(chain.revisions, chain.count) = parent;
		if (history->revisions[parent].child != at)
			break;
		at = parent;
	}
	for (size_t i = 0; i < chain.count / 2; i++) {
		size_t newer = chain.revisions[i];

		chain.revisions[i] = chain.revisions[chain.count - 1 - i];
		chain.revisions[chain.count - 1 - i] = newer;
	}
	return chain;
}

struct chain history_main_chain(const struct history *history)
{
	return chain_to(history, history->count - 1);
}

struct chain history_branch(const struct history *history, size_t merge, size_t parent)
{
	size_t tip = history->revisions[merge].parents[parent];

	if (history->revisions[tip].child != merge)
		return (struct chain){ 0 };
	return chain_to(history, tip);
}

struct span history_span(const struct history *history, const struct chain *chain, size_t from,
			 size_t to)
{
	size_t first = history->revisions[chain->revisions[from + 1]].first_place;

	return (struct span){ first, history->revisions[chain->revisions[to]].place + 1 - first };
}
