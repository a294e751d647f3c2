/*
 * A stretch whose ends differ is narrowed, always into the half with more of the change,
 * down to one pair. What is left on either side of that pair is then examined in the same
 * way. That finds further steps, and also recovers from a wrong turn that noise caused.
 */
#include "harness/bisect/search.h"

#include "harness/bisect/pick.h"

#include <math.h>
#include <stdlib.h>

/* How far apart the sizes of one step may be, on a branch and where that is merged. */
#define SAME_STEP_TOLERANCE 0.25

/* What holds for a whole chain. */
struct scope {
	struct search *search;
	double threshold_pct;
	const struct finding *merge; /* the step that led into this branch, or NULL */
	struct error *err;
};

static int examine(const struct scope *scope, struct stretch stretch, enum effort effort);

static size_t revision_at(const struct stretch *stretch, size_t position)
{
	return stretch->chain->revisions[position];
}

static double size_of(const struct change *change)
{
	return change->new - change->old;
}

static int compare(const struct scope *scope, struct stretch stretch, enum effort effort,
		   struct change *change)
{
	const struct question question = { revision_at(&stretch, stretch.from),
					   revision_at(&stretch, stretch.to), scope->threshold_pct,
					   effort };

	return evidence_compare(scope->search->evidence, &question, change, scope->err);
}

static struct finding finding_of(const struct scope *scope, enum finding_kind kind,
				 struct stretch stretch, const struct change *change)
{
	struct finding finding = {
		.kind = kind,
		.old = revision_at(&stretch, stretch.from),
		.new = revision_at(&stretch, stretch.to),
		.change = *change,
		.suspects = history_span(scope->search->history, stretch.chain, stretch.from,
					 stretch.to),
		.merge = NO_REVISION,
	};

	if (scope->merge) {
		bool nested = scope->merge->merge != NO_REVISION;

		finding.merge = nested ? scope->merge->merge : scope->merge->new;
		finding.merge_change = nested ? scope->merge->merge_change : scope->merge->change;
	}
	return finding;
}

static void report(const struct scope *scope, struct finding finding)
{
	*ARRAY_PUSH(scope->search->findings, scope->search->count) = finding;
}

/*
 * Most branches have the merge's two levels at their own ends. Where levels are exact, taking
 * that for granted spares two builds. Sets @pair only if it finds those levels side by side.
 */
static int try_same_levels(const struct scope *scope, const struct chain *branch,
			   struct stretch *pair)
{
	struct evidence *evidence = scope->search->evidence;
	const struct change *step = &scope->merge->change;
	struct stretch left = { branch, 0, branch->count - 1 };
	size_t middle;

	while (left.to - left.from > 1) {
		double level;

		if (pick_middle(scope->search->history, evidence, &left, &middle, scope->err))
			return -1;
		level = middle ? evidence_level(evidence, revision_at(&left, middle)) : NAN;
		if (level != step->old && level != step->new)
			return 0;
		*(level == step->old ? &left.from : &left.to) = middle;
	}
	if (pick_ends(evidence, &left, scope->err))
		return -1;
	if (left.from < left.to &&
	    evidence_level(evidence, revision_at(&left, left.from)) == step->old &&
	    evidence_level(evidence, revision_at(&left, left.to)) == step->new)
		*pair = left;
	return 0;
}

/* What the search of a merge's branches has shown. */
struct branches {
	enum finding_kind doubt; /* FINDING_MERGE, unless they may hold a step that was not found */
	double size; /* of the change between their own ends */
};

static int search_branch(struct scope scope, const struct chain *branch, struct branches *seen)
{
	struct evidence *evidence = scope.search->evidence;
	struct stretch whole = { branch, 0, branch->count - 1 };
	struct stretch pair = { 0 };
	struct change change;
	double base;

	if (evidence->criteria->exact && try_same_levels(&scope, branch, &pair))
		return -1;
	if (pair.chain)
		return examine(&scope, pair, EFFORT_GLANCE);
	if (pick_ends(evidence, &whole, scope.err))
		return -1;
	if (whole.to - whole.from < branch->count - 1)
		seen->doubt = FINDING_HIDDEN;
	if (whole.from == whole.to)
		return 0;
	/* An old base has a level of its own, where the same step is another percentage. */
	base = evidence_level(evidence, revision_at(&whole, whole.from));
	if (base > scope.merge->change.old && !evidence->criteria->share)
		scope.threshold_pct *= scope.merge->change.old / base;
	if (compare(&scope, whole, EFFORT_SETTLE, &change))
		return -1;
	if (change.verdict == VERDICT_INCONCLUSIVE)
		seen->doubt = FINDING_UNDECIDED;
	seen->size += size_of(&change);
	return examine(&scope, whole, EFFORT_GLANCE);
}

/* The part of @step that @finding makes. One that goes the other way makes none. */
static double share_of(const struct finding *finding, const struct change *step)
{
	return fmax(0, size_of(&finding->change) / size_of(step));
}

/*
 * A merge on a branch can bring in a step that the main chain had already, and be as large as
 * @step by chance. So it stands only if the other findings leave room for it.
 */
static void acquit_inner_merges(struct search *search, size_t first, const struct change *step)
{
	double others = 0;
	size_t kept = first;

	for (size_t i = first; i < search->count; i++) {
		if (!search->findings[i].inner_merge)
			others += share_of(&search->findings[i], step);
	}
	if (1 - others > SAME_STEP_TOLERANCE)
		return;
	for (size_t i = first; i < search->count; i++) {
		if (!search->findings[i].inner_merge)
			search->findings[kept++] = search->findings[i];
	}
	search->count = kept;
}

/* Whether the findings from @first on, which are on its branches, account for a merge's @step. */
static bool is_accounted_for(const struct scope *scope, size_t first, const struct branches *seen,
			     const struct change *step)
{
	const struct search *search = scope->search;
	double found = 0;
	double rest;

	for (size_t i = first; i < search->count; i++)
		found += share_of(&search->findings[i], step);
	/* Timed sizes are too rough to take one from another. */
	if (found == 0 || !search->evidence->criteria->exact)
		return found > 0;
	rest = 1 - fmax(found, seen->size / size_of(step));
	return rest <= SAME_STEP_TOLERANCE || rest * fabs(step->pct) < scope->threshold_pct;
}

static int descend(const struct scope *scope, struct finding merge)
{
	struct search *search = scope->search;
	const struct revision *revision = &search->history->revisions[merge.new];
	const struct scope inner = { search, scope->threshold_pct, &merge, scope->err };
	struct branches seen = { FINDING_MERGE };
	double size = size_of(&merge.change);
	size_t first = search->count;

	for (size_t parent = 1; parent < revision->parent_count; parent++) {
		struct chain branch = history_branch(search->history, merge.new, parent);
		int result = branch.count > 1 ? search_branch(inner, &branch, &seen) : 0;

		free(branch.revisions);
		if (result)
			return -1;
	}
	if (!scope->merge)
		acquit_inner_merges(search, first, &merge.change);
	if (is_accounted_for(scope, first, &seen, &merge.change))
		return 0;
	/* A merge on a branch also brings in what the mainline did meanwhile, which is not ours. */
	if (scope->merge && fabs(size - size_of(&scope->merge->change)) >
				    SAME_STEP_TOLERANCE * fabs(size_of(&scope->merge->change)))
		return 0;
	merge.kind = seen.doubt;
	merge.inner_merge = scope->merge != NULL;
	report(scope, merge);
	return 0;
}

/* Narrows @pair until nothing usable lies within it, or its change is below the threshold. */
static int narrow(const struct scope *scope, struct stretch *pair, struct change *change)
{
	struct search *search = scope->search;

	for (;;) {
		bool nearer_new;
		size_t middle;

		if (compare(scope, *pair, EFFORT_GLANCE, change))
			return -1;
		if (change->verdict == VERDICT_SAME || fabs(change->pct) < scope->threshold_pct) {
			if (compare(scope, *pair, EFFORT_SCREEN, change))
				return -1;
			if (!change_is_real(change))
				return 0;
		}
		if (pick_middle(search->history, search->evidence, pair, &middle, scope->err))
			return -1;
		if (!middle)
			return compare(scope, *pair, EFFORT_CONFIRM, change);
		if (evidence_side(search->evidence, revision_at(pair, pair->from),
				  revision_at(pair, middle), revision_at(pair, pair->to),
				  &nearer_new, scope->err))
			return -1;
		*(nearer_new ? &pair->to : &pair->from) = middle;
	}
}

static int name_step(const struct scope *scope, struct stretch pair, const struct change *change)
{
	struct finding finding = finding_of(scope, FINDING_COMMIT, pair, change);

	if (pair.to - pair.from > 1)
		finding.kind = FINDING_HIDDEN;
	else if (scope->search->history->revisions[finding.new].parent_count > 1)
		return descend(scope, finding);
	report(scope, finding);
	return 0;
}

/* An undecided part that has less than half of the whole change is a part of a creep. */
static bool only_creep_since(const struct search *search, size_t first, const struct change *whole)
{
	for (size_t i = first; i < search->count; i++) {
		const struct finding *part = &search->findings[i];
		bool small = 2 * fabs(size_of(&part->change)) < fabs(size_of(whole));

		if (part->kind != FINDING_CREEP && !(part->kind == FINDING_UNDECIDED && small))
			return false;
	}
	return true;
}

/* The part of @stretch with most of its change, @largest, turned out to be no step. */
static int name_stretch(const struct scope *scope, struct stretch stretch,
			const struct change *largest, size_t first)
{
	struct search *search = scope->search;
	double bound_pct = MAX(fabs(largest->low_pct), fabs(largest->high_pct));
	struct change change;
	bool spread;

	if (compare(scope, stretch, EFFORT_SCREEN, &change))
		return -1;
	/* With the runs added since, the ends may turn out not to differ. */
	if (!change_is_real(&change) || !only_creep_since(search, first, &change))
		return 0;
	spread = stretch.to - stretch.from > 1 &&
		 (largest->verdict == VERDICT_SAME || search->count > first ||
		  (fabs(largest->pct) < scope->threshold_pct && bound_pct < fabs(change.pct)));
	search->count = first;
	report(scope,
	       finding_of(scope, spread ? FINDING_CREEP : FINDING_UNDECIDED, stretch, &change));
	return 0;
}

/* For a stretch whose ends differ. */
static int dissect(const struct scope *scope, struct stretch stretch)
{
	const struct chain *chain = stretch.chain;
	size_t first = scope->search->count;
	struct stretch pair = stretch;
	struct change change;

	if (narrow(scope, &pair, &change) ||
	    examine(scope, (struct stretch){ chain, stretch.from, pair.from }, EFFORT_SCREEN) ||
	    (change_is_real(&change) && name_step(scope, pair, &change)) ||
	    examine(scope, (struct stretch){ chain, pair.to, stretch.to }, EFFORT_SCREEN))
		return -1;
	if (change_is_real(&change))
		return 0;
	return name_stretch(scope, stretch, &change, first);
}

/* Ends that agree can hide two steps that cancel. A revision measured between them shows that. */
static int examine_inside(const struct scope *scope, struct stretch stretch)
{
	for (size_t at = stretch.from + 1; at < stretch.to; at++) {
		const struct stretch before = { stretch.chain, stretch.from, at };
		const struct stretch after = { stretch.chain, at, stretch.to };
		struct change rise;
		struct change fall;

		if (!evidence_known(scope->search->evidence, revision_at(&stretch, at)))
			continue;
		if (compare(scope, before, EFFORT_GLANCE, &rise) ||
		    compare(scope, after, EFFORT_GLANCE, &fall))
			return -1;
		if (!change_is_real(&rise) && !change_is_real(&fall))
			continue;
		if (examine(scope, before, EFFORT_SCREEN))
			return -1;
		return examine(scope, after, EFFORT_SCREEN);
	}
	return 0;
}

static int examine(const struct scope *scope, struct stretch stretch, enum effort effort)
{
	struct change change;

	if (stretch.from == stretch.to)
		return 0;
	if (compare(scope, stretch, effort, &change))
		return -1;
	return change_is_real(&change) ? dissect(scope, stretch) : examine_inside(scope, stretch);
}

static int visit_end(struct evidence *evidence, size_t revision, struct error *err)
{
	if (evidence_visit(evidence, revision, err))
		return -1;
	return evidence_known(evidence, revision) ? 0 : -1;
}

static int search_main_chain(struct search *search, struct error *err)
{
	const struct scope scope = { search, verdict_threshold_pct(search->evidence->criteria),
				     .err = err };
	struct chain chain = history_main_chain(search->history);
	const struct stretch whole = { &chain, 0, chain.count - 1 };
	int result = compare(&scope, whole, EFFORT_SETTLE, &search->ends);

	if (!result && change_is_real(&search->ends))
		result = dissect(&scope, whole);
	/* The ends may have gained runs since. */
	if (!result && search->count)
		result = compare(&scope, whole, EFFORT_GLANCE, &search->ends);
	free(chain.revisions);
	return result;
}

int search_run(struct search *search, struct error *err)
{
	if (visit_end(search->evidence, GOOD_REVISION, err) ||
	    visit_end(search->evidence, search->history->count - 1, err))
		return -1;
	return search_main_chain(search, err);
}

void search_free(struct search *search)
{
	free(search->findings);
	search->findings = NULL;
	search->count = 0;
}
