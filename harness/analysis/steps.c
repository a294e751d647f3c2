#include "harness/analysis/steps.h"

#include "harness/analysis/comparison.h"

#include <math.h>
#include <stdlib.h>

/* A sustained step needs this many kernels on each side, and looks at one more if it can. */
#define WINDOW 4
/* The two sides must lie this many times further apart than nearly all neighbours do. */
#define NOISE_FACTOR 3
#define NOISE_QUANTILE 0.9

struct search {
	const struct series *const *history;
	const double *family_noises;
	size_t family;
	size_t *kept; /* the indices of the figures that are no spike */
	size_t kept_count;
	double noise; /* as the logarithm of a ratio */
	struct step *steps;
	size_t step_count;
};

static double level(const struct search *search, size_t index)
{
	return search->history[index]->figures.median;
}

static struct criteria criteria_for(const struct search *search, size_t old, size_t new)
{
	struct criteria criteria =
		comparison_criteria(search->history[old], search->history[new], THRESHOLD_DEFAULT);

	criteria.family = search->family;
	criteria.drift = true;
	if (search->family_noises && !criteria.share)
		criteria.family_noise = search->family_noises[new];
	return criteria;
}

static struct change judge(const struct search *search, size_t old, size_t new)
{
	struct criteria criteria = criteria_for(search, old, new);
	const struct series *a = search->history[old];
	const struct series *b = search->history[new];

	return verdict_judge(a->values, a->count, b->values, b->count, &criteria);
}

/* A spike stands out from a neighbour, and the next figure takes back most of it. */
static bool is_spike(const struct search *search, size_t before, size_t middle, size_t after)
{
	double out = fabs(level(search, middle) - level(search, before));
	double back = fabs(level(search, after) - level(search, middle));
	double net = fabs(level(search, after) - level(search, before));

	return net < fmax(out, back) / 2 &&
	       (verdict_is_alarm(judge(search, before, middle).verdict) ||
		verdict_is_alarm(judge(search, middle, after).verdict));
}

static void keep_figures(struct search *search, size_t count)
{
	size_t *kept = xcalloc(count + 1, sizeof(*kept));
	size_t measured = 0;
	size_t used = 0;

	for (size_t i = 0; i < count; i++) {
		if (series_measured(search->history[i]))
			kept[measured++] = i;
	}
	for (size_t i = 0; i < measured; i++) {
		if (!used || i + 1 == measured ||
		    !is_spike(search, kept[used - 1], kept[i], kept[i + 1]))
			kept[used++] = kept[i];
	}
	search->kept = kept;
	search->kept_count = used;
}

/* The largest move is left out, since it may be the step itself. */
static double neighbour_noise(const struct search *search)
{
	size_t count = search->kept_count - 1;
	double *moves = xcalloc(count, sizeof(*moves));
	double noise;

	for (size_t i = 0; i < count; i++) {
		double move =
			log(level(search, search->kept[i + 1]) / level(search, search->kept[i]));

		moves[i] = isfinite(move) ? fabs(move) : 1;
	}
	values_sort(moves, count);
	noise = values_quantile(moves, count - 1, NOISE_QUANTILE);
	free(moves);
	return noise;
}

static struct figures window(const struct search *search, size_t from, size_t to)
{
	double values[WINDOW + 1];

	for (size_t i = from; i < to; i++)
		values[i - from] = level(search, search->kept[i]);
	return figures_from_samples(values, to - from);
}

/* Treats kernels as the observations. @at is a position in search->kept. */
static bool is_sustained(const struct search *search, size_t at, struct change *change)
{
	struct criteria criteria = criteria_for(search, search->kept[at - 1], search->kept[at]);
	double least =
		fmax(NOISE_FACTOR * search->noise, log1p(verdict_threshold_pct(&criteria) / 100));
	struct figures old;
	struct figures new;
	bool slower;

	if (criteria.exact || criteria.share || at < WINDOW || at + WINDOW > search->kept_count)
		return false;
	old = window(search, at - MIN(at, WINDOW + 1), at);
	new = window(search, at, MIN(search->kept_count, at + WINDOW + 1));
	slower = new.min > (old.max + criteria.slack) * exp(least);
	if (old.min <= 0 || (!slower && old.min <= (new.max + criteria.slack) * exp(least)))
		return false;
	*change = (struct change){
		.old = old.median,
		.new = new.median,
		.pct = 100 * (new.median / old.median - 1),
		.low_pct = 100 * (new.min / old.max - 1),
		.high_pct = 100 * (new.max / old.min - 1),
		.verdict = slower ? VERDICT_SLOWER : VERDICT_FASTER,
	};
	return true;
}

static void try_step(struct search *search, size_t at)
{
	struct step step = {
		.before = search->kept[at - 1],
		.after = search->kept[at],
		.last = at + 1 == search->kept_count,
	};

	step.change = judge(search, step.before, step.after);
	if (!verdict_is_alarm(step.change.verdict)) {
		if (!is_sustained(search, at, &step.change))
			return;
		step.kind = STEP_SUSTAINED;
	}
	*ARRAY_PUSH(search->steps, search->step_count) = step;
}

/* Looks among the kernels from the figure at @before up to @end. */
static void try_breakage(struct search *search, size_t before, size_t end)
{
	for (size_t i = before + 1; i < end; i++) {
		if (!search->history[i] || search->history[i]->status != STATUS_FAILED)
			continue;
		*ARRAY_PUSH(search->steps, search->step_count) = (struct step){
			.before = before,
			.after = i,
			.kind = STEP_BROKEN,
			.change = { level(search, before), NAN, NAN, NAN, NAN, VERDICT_SLOWER },
		};
		return;
	}
}

struct step *steps_find(const struct series *const *history, const double *family_noises,
			size_t count, size_t family, size_t *step_count)
{
	struct search search = { history, family_noises, family };

	keep_figures(&search, count);
	if (search.kept_count >= 2 * WINDOW)
		search.noise = neighbour_noise(&search);
	for (size_t at = 0; at < search.kept_count; at++) {
		if (at)
			try_step(&search, at);
		try_breakage(&search, search.kept[at],
			     at + 1 < search.kept_count ? search.kept[at + 1] : count);
	}
	free(search.kept);
	*step_count = search.step_count;
	return search.steps;
}
