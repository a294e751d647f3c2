/* Reading running events from user space: the whole protocol, or the bare instruction. */
#include "microbench/fixture.h"
#include "microbench/proof.h"
#include "microbench/userpage.h"

#include <inttypes.h>
#include <stdlib.h>

struct mapped {
	struct perf_event_mmap_page *page;
	uint32_t counter; /* for the bare instruction */
	struct reading reading;
};

struct rdpmc_state {
	struct fixture fixture;
	struct mapped *events;
	size_t count;
	bool bare;
};

static void rdpmc_list(struct catalog *catalog)
{
	const unsigned int shapes = SHAPE_GROUP | SHAPE_PINNED;

	catalog_sweep(catalog, &(struct sweep){ shapes, .hardware_only = true });
	catalog_sweep(catalog, &(struct sweep){ SHAPE_GROUP, "bare", .hardware_only = true });
	catalog_sweep(catalog, &(struct sweep){ shapes, "cold", .hardware_only = true });
}

ALWAYS_INLINE bool read_all(struct mapped *events, size_t count)
{
	bool readable = true;

	for (size_t i = 0; i < count; i++)
		readable &= userpage_read(events[i].page, cpu_read_counter, &events[i].reading);
	return readable;
}

ALWAYS_INLINE void read_all_bare(struct mapped *events, size_t count)
{
	for (size_t i = 0; i < count; i++)
		events[i].reading.count = cpu_read_counter(events[i].counter);
}

static void unmap_all(struct rdpmc_state *state)
{
	while (state->count)
		userpage_unmap(state->events[--state->count].page);
}

static int unreadable(struct trial *trial, struct error *err)
{
	struct rdpmc_state *state = trial->state;
	size_t i = 0;

	while (i + 1 < state->count && state->events[i].page->index)
		i++;
	/* An event that has no counter looks just like one that may not be read. */
	unmap_all(state);
	if (fixture_check_cold(trial, err))
		return -1;
	return userpage_unreadable(state->fixture.counters.items[i].event.attr.type, err);
}

static int rdpmc_setup(struct trial *trial, struct error *err)
{
	struct rdpmc_state *state = trial->state;
	const struct counters *counters = fixture_counters(trial);

	state->bare = trial_has(trial, "bare");
	state->fixture.options.user_access = true;
	if (fixture_setup(trial, err))
		return -1;
	state->events = xcalloc(counters->count, sizeof(*state->events));
	for (size_t i = 0; i < counters->count; i++) {
		state->events[state->count++].page = userpage_map(counters->items[i].fd, err);
		if (!state->events[i].page)
			return -1;
	}
	if (counters_do(counters->enable, err))
		return -1;
	/* A cold read includes the first touch of each page. */
	if (trial->cold)
		return 0;
	if (!read_all(state->events, state->count))
		return unreadable(trial, err);
	for (size_t i = 0; i < state->count; i++)
		state->events[i].counter = state->events[i].page->index - 1;
	return 0;
}

static int rdpmc_sample(struct trial *trial, double *value, struct error *err)
{
	struct rdpmc_state *state = trial->state;
	struct mapped *events = state->events;
	size_t count = state->count;
	bool readable = true;

	if (state->bare)
		*value = WINDOW(&trial->timer, read_all_bare(events, count));
	else
		*value = WINDOW(&trial->timer, readable = read_all(events, count));
	return readable ? 0 : unreadable(trial, err);
}

/* Counts only rise, so read() must land between a user-space read before it and one after. */
static int check_against_read(struct trial *trial, size_t index, struct error *err)
{
	struct rdpmc_state *state = trial->state;
	const struct counters *counters = &state->fixture.counters;
	const struct counter *counter = &counters->items[index];
	const struct perf_event_mmap_page *page = state->events[index].page;
	struct reading before;
	struct reading after;

	if (!userpage_read(page, cpu_read_counter, &before))
		return unreadable(trial, err);
	if (counters_do(counters->read, err))
		return -1;
	if (!userpage_read(page, cpu_read_counter, &after))
		return unreadable(trial, err);
	if (before.count > *counter->value || *counter->value > after.count)
		return error_set(err,
				 "%s: read() gave %" PRIu64 " between user-space reads of %" PRIu64
				 " and %" PRIu64,
				 counter->event.name, *counter->value, before.count, after.count);
	return 0;
}

static int rdpmc_verify(struct trial *trial, struct error *err)
{
	struct rdpmc_state *state = trial->state;

	if (proof_work(err))
		return -1;
	for (size_t i = 0; i < state->count; i++) {
		if (check_against_read(trial, i, err))
			return -1;
	}
	trial_note(trial, "agrees with read()");
	/* A mapping would keep its event, and so its counter, after the close. */
	unmap_all(state);
	return fixture_verify(trial, err);
}

static void rdpmc_teardown(struct trial *trial)
{
	struct rdpmc_state *state = trial->state;

	unmap_all(state);
	free(state->events);
	fixture_teardown(trial);
}

static const struct bench_variant rdpmc_variants[] = {
	{ "bare", "Only the instruction that reads the counter is timed." },
	{ 0 },
};

static const struct bench_info rdpmc_info = {
	.name = "rdpmc",
	.about = "Reading each running event from user space, through its mapped page.",
	.rank = 90,
	.variants = rdpmc_variants,
};

static const struct bench rdpmc_bench = {
	.info = &rdpmc_info,
	.state_size = sizeof(struct rdpmc_state),
	.list = rdpmc_list,
	.setup = rdpmc_setup,
	.sample = rdpmc_sample,
	.verify = rdpmc_verify,
	.teardown = rdpmc_teardown,
};
BENCH(rdpmc_bench, rdpmc_info);
