#include "plot/model/track.h"

#include "common/text.h"
#include "harness/analysis/comparable.h"
#include "harness/analysis/comparison.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct cell {
	const struct series *series;
	size_t kernel;
};

const struct series *history_figure(const struct history *history, size_t kernel)
{
	const struct series *series = history->cells[kernel];

	return series_measured(series) && text_equal(series->unit, history->unit) ? series : NULL;
}

size_t history_newest(const struct history *history)
{
	size_t kernel = 0;

	for (size_t seen = 0; seen < history->measured; kernel++)
		seen += history_figure(history, kernel) != NULL;
	return kernel - 1;
}

const struct step *history_step_at(const struct history *history, size_t kernel)
{
	for (size_t i = 0; i < history->step_count; i++) {
		if (history->steps[i].after == kernel)
			return &history->steps[i];
	}
	return NULL;
}

static int compare_cells(const void *a, const void *b)
{
	const struct cell *x = a;
	const struct cell *y = b;
	int order = strcmp(x->series->name, y->series->name);

	return order ? order : (x->kernel > y->kernel) - (x->kernel < y->kernel);
}

static int compare_histories(const void *a, const void *b)
{
	return case_compare(((const struct history *)a)->name, ((const struct history *)b)->name);
}

static struct history *add_history(struct track *track, const char *name)
{
	struct history *history = ARRAY_PUSH(track->histories, track->history_count);

	history->name = name;
	history->slug = markup_slug(name, '/');
	history->cells = xcalloc(track->kernel_count, sizeof(const struct series *));
	if (!case_parse(name, &history->id)) {
		history->id = (struct case_id){ 0 };
		snprintf(history->id.bench, sizeof(history->id.bench), "other");
	}
	return history;
}

/* Without a PMU most cases are skipped in every kernel, and would each be an empty page. */
static void drop_skipped(struct track *track)
{
	size_t kept = 0;

	for (size_t i = 0; i < track->history_count; i++) {
		const struct series **cells = track->histories[i].cells;
		bool tried = false;

		for (size_t j = 0; j < track->kernel_count; j++)
			tried |= cells[j] && cells[j]->status != STATUS_SKIPPED;
		if (tried)
			track->histories[kept++] = track->histories[i];
		else
			free(cells);
	}
	track->history_count = kept;
}

static void gather(struct track *track)
{
	struct history *history = NULL;
	struct cell *cells = NULL;
	size_t count = 0;

	for (size_t kernel = 0; kernel < track->kernel_count; kernel++) {
		const struct pool *pool = track->kernels[kernel].pool;

		for (size_t i = 0; i < pool->count; i++)
			*ARRAY_PUSH(cells, count) = (struct cell){ &pool->series[i], kernel };
	}
	if (!count)
		return;
	qsort(cells, count, sizeof(*cells), compare_cells);
	for (const struct cell *cell = cells; cell < cells + count; cell++) {
		if (!history || strcmp(history->name, cell->series->name))
			history = add_history(track, cell->series->name);
		history->cells[cell->kernel] = cell->series;
		if (series_measured(cell->series))
			history->unit = cell->series->unit;
	}
	drop_skipped(track);
	qsort(track->histories, track->history_count, sizeof(*history), compare_histories);
	free(cells);
}

static void add_steps(const struct track *track, struct history *history, size_t from, size_t to)
{
	size_t family = track->history_count * (track->kernel_count - 1);
	size_t count;
	struct step *steps = steps_find(history->cells + from, track->family_noises + from,
					to - from, family, &count);

	for (size_t i = 0; i < count; i++) {
		steps[i].before += from;
		steps[i].after += from;
		*ARRAY_PUSH(history->steps, history->step_count) = steps[i];
	}
	free(steps);
}

/* Where the events or the unit change, the history starts afresh. */
static void find_steps(const struct track *track, struct history *history)
{
	const struct pool *last_pool = NULL;
	const struct series *last = NULL;

	for (size_t kernel = 0; kernel < track->kernel_count; kernel++) {
		const struct series *series = history->cells[kernel];
		const struct pool *pool = track->kernels[kernel].pool;

		if (!series_measured(series))
			continue;
		if (last && !comparable_series(last_pool, last, pool, series, NULL)) {
			add_steps(track, history, history->first_comparable, kernel);
			history->first_comparable = kernel;
		}
		history->measured += history_figure(history, kernel) != NULL;
		last_pool = pool;
		last = series;
	}
	add_steps(track, history, history->first_comparable, track->kernel_count);
}

void track_build_histories(struct track *track)
{
	gather(track);
	track->family_noises = xcalloc(track->kernel_count, sizeof(*track->family_noises));
	for (size_t i = 1; i < track->kernel_count; i++)
		track->family_noises[i] =
			comparison_family_noise(track->kernels[i - 1].pool, track->kernels[i].pool);
	for (size_t i = 0; i < track->history_count; i++)
		find_steps(track, &track->histories[i]);
}

const struct history *track_find(const struct track *track, const char *name)
{
	const struct history key = { .name = name };

	if (!track->history_count)
		return NULL;
	return bsearch(&key, track->histories, track->history_count, sizeof(key),
		       compare_histories);
}

void track_free(struct track *track)
{
	for (size_t i = 0; i < track->kernel_count; i++) {
		struct track_kernel *kernel = &track->kernels[i];

		for (size_t j = 0; j < kernel->step_count; j++)
			explanation_free(&kernel->steps[j].explanation);
		free(kernel->steps);
		free(kernel->name);
		free(kernel->short_name);
	}
	for (size_t i = 0; i < track->history_count; i++) {
		free(track->histories[i].cells);
		free(track->histories[i].steps);
	}
	free(track->kernels);
	free(track->family_noises);
	free(track->histories);
	free(track->title);
}
