#include "harness/bisect/pick.h"

/* After this many skips in one stretch, what lies between them is taken to be broken too. */
#define INNER_SKIPS_MAX 12

struct picker {
	const struct history *history;
	const struct evidence *evidence;
	const struct chain *chain;
};

static size_t suspects(const struct picker *picker, size_t from, size_t to)
{
	return history_span(picker->history, picker->chain, from, to).count;
}

/* The position that halves the suspects best, counting those that merges bring in; or 0. */
static size_t halve(const struct picker *picker, size_t from, size_t to, bool known_only)
{
	size_t best_half = SIZE_MAX;
	size_t best = 0;

	for (size_t at = from + 1; at < to; at++) {
		size_t half = MAX(suspects(picker, from, at), suspects(picker, at, to));

		if (known_only && !evidence_known(picker->evidence, picker->chain->revisions[at]))
			continue;
		if (half < best_half) {
			best_half = half;
			best = at;
		}
	}
	return best;
}

/*
 * Broken revisions come in runs, so the next try is in the middle of a gap between
 * skips. The gaps at the two ends come first, since they decide how wide a range is.
 */
static size_t next_untried(const struct picker *picker, const struct stretch *stretch)
{
	struct stretch outer = { 0 };
	struct stretch inner = { 0 };
	size_t start = stretch->from;
	size_t skips = 0;

	for (size_t at = start + 1; at <= stretch->to; at++) {
		struct stretch *widest =
			start == stretch->from || at == stretch->to ? &outer : &inner;

		if (at < stretch->to &&
		    !evidence_skipped(picker->evidence, picker->chain->revisions[at]))
			continue;
		if (at - start > MAX(1, widest->to - widest->from))
			*widest = (struct stretch){ .from = start, .to = at };
		skips += at < stretch->to;
		start = at;
	}
	if (outer.to)
		return halve(picker, outer.from, outer.to, false);
	return skips < INNER_SKIPS_MAX ? halve(picker, inner.from, inner.to, false) : 0;
}

int pick_middle(const struct history *history, struct evidence *evidence,
		const struct stretch *stretch, size_t *position, struct error *err)
{
	const struct picker picker = { history, evidence, stretch->chain };

	*position = halve(&picker, stretch->from, stretch->to, true);
	while (!*position) {
		size_t next = next_untried(&picker, stretch);

		if (!next)
			return 0;
		if (evidence->ops->narrowed)
			evidence->ops->narrowed(evidence->context,
						suspects(&picker, stretch->from, stretch->to));
		if (evidence_visit(evidence, stretch->chain->revisions[next], err))
			return -1;
		if (evidence_known(evidence, stretch->chain->revisions[next]))
			*position = next;
	}
	return 0;
}

int pick_ends(struct evidence *evidence, struct stretch *stretch, struct error *err)
{
	const size_t *revisions = stretch->chain->revisions;

	for (size_t stride = 1; stretch->from < stretch->to; stride *= 2) {
		if (evidence_visit(evidence, revisions[stretch->from], err) ||
		    evidence_visit(evidence, revisions[stretch->to], err))
			return -1;
		if (!evidence_known(evidence, revisions[stretch->from]))
			stretch->from += MIN(stride, stretch->to - stretch->from);
		else if (!evidence_known(evidence, revisions[stretch->to]))
			stretch->to -= MIN(stride, stretch->to - stretch->from);
		else
			break;
	}
	return 0;
}
