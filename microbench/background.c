#include "microbench/background.h"

#include "common/io.h"
#include "microbench/affinity.h"
#include "microbench/proof.h"

#include <fcntl.h>
#include <mntent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const unsigned int crowds[] = { 1, 4, 16, 64, 256 };
static const unsigned int broods[] = { 1, 4, 16 };

static void list_set(struct catalog *catalog, const char *set, const char *crowded_shape)
{
	static const char *const places[] = { "cpuwide", "cgroup", "remote" };
	const char *bench = catalog->bench;

	for (size_t i = 0; i < ARRAY_SIZE(crowds); i++) {
		catalog_add(catalog, SUITE_ALL, "%s/%s/1/%s/bystanders%u", bench, set,
			    crowded_shape, crowds[i]);
		catalog_add(catalog, SUITE_ALL, "%s/%s/1/group/foreign%u", bench, set, crowds[i]);
	}
	for (size_t i = 0; i < ARRAY_SIZE(broods); i++)
		catalog_add(catalog, SUITE_ALL, "%s/%s/1/group/inherit%u", bench, set, broods[i]);
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		catalog_add(catalog, SUITE_ALL, "%s/%s/1/group/%s", bench, set, places[i]);
		catalog_add(catalog, SUITE_ALL, "%s/%s/4/group/%s", bench, set, places[i]);
	}
}

void background_list(struct catalog *catalog)
{
	static const char *const other_sets[] = { "tracepoint", "breakpoint", "msr" };

	list_set(catalog, "sw", "group");
	/* Among more events than counters, only a pinned one is sure of its place. */
	list_set(catalog, "hw", "pinned");
	for (size_t i = 0; i < ARRAY_SIZE(other_sets); i++) {
		for (unsigned int n = 1; n <= 4; n *= 2)
			catalog_add(catalog, SUITE_ALL, "%s/%s/%u/group", catalog->bench,
				    other_sets[i], n);
	}
}

/* The number in a variant such as "inherit4", or 0 for another variant. */
static unsigned int variant_count(const struct trial *trial, const char *word)
{
	unsigned int count;

	return case_has(&trial->id, word, &count) && count <= SPEC_EVENTS_MAX ? count : 0;
}

static int open_bystanders(struct background *background, struct event event, unsigned int count,
			   struct error *err)
{
	struct event_set set = { .list = { &event, 1 } };

	event.member = false;
	event.attr.pinned = 0;
	if (counters_plan(&background->bystanders, &set, count, "solo",
			  &(struct counters_options){ 0 }, err) ||
	    counters_open(&background->bystanders, err) ||
	    counters_do(background->bystanders.enable, err))
		return error_wrap(err, "bystanders");
	return 0;
}

/* cpu-clock has a PMU of its own, and is on every machine. */
static struct event foreign_event(const struct trial *trial)
{
	bool software = trial->set->list.events[0].attr.type == PERF_TYPE_SOFTWARE;
	struct event event = { .name = "page-faults", .attr.config = PERF_COUNT_SW_PAGE_FAULTS };

	if (software)
		event = (struct event){ .name = "cpu-clock",
					.attr.config = PERF_COUNT_SW_CPU_CLOCK };
	event.attr.type = PERF_TYPE_SOFTWARE;
	machine_adapt(trial->machine, &event);
	return event;
}

/* The folder of this process's cgroup in the hierarchy that has the perf_event controller. */
static char *find_cgroup(void)
{
	char *own = io_read_setting("/proc/self/cgroup");
	const char *line = own ? strstr(own, "perf_event") : NULL;
	const char *type = line ? "cgroup" : "cgroup2";
	FILE *mounts = setmntent("/proc/self/mounts", "r");
	const struct mntent *mount;
	char *folder = NULL;

	if (own && !line)
		line = strstr(own, "0::/");
	line = line ? strchr(line, '/') : NULL;
	while (line && mounts && !folder && (mount = getmntent(mounts))) {
		if (!strcmp(mount->mnt_type, type) &&
		    (!strcmp(type, "cgroup2") || hasmntopt(mount, "perf_event")))
			folder =
				xasprintf("%s%.*s", mount->mnt_dir, (int)strcspn(line, "\n"), line);
	}
	if (mounts)
		endmntent(mounts);
	free(own);
	return folder;
}

static int aim_at_cgroup(struct background *background, struct counters_options *options,
			 struct error *err)
{
	char *folder = find_cgroup();

	background->cgroup_fd = folder ? open(folder, O_RDONLY | O_DIRECTORY) : -1;
	free(folder);
	if (background->cgroup_fd < 0)
		return error_skip(
			err, "no cgroup file system with the perf_event controller is mounted");
	options->pid = background->cgroup_fd;
	options->flags |= PERF_FLAG_PID_CGROUP;
	return 0;
}

static int add_partner(struct background *background, int cpu, bool busy, struct error *err)
{
	return partner_start(ARRAY_PUSH(background->partners, background->partner_count), cpu, busy,
			     err);
}

static int aim_at_other_cpu(struct background *background, int own_cpu,
			    struct counters_options *options, struct error *err)
{
	int cpu = affinity_other(own_cpu);

	if (cpu < 0)
		return error_skip(err, "this target has no second CPU to use");
	if (add_partner(background, cpu, true, err))
		return -1;
	options->pid = background->partners[0].pid;
	return 0;
}

int background_open(struct background *background, const struct trial *trial,
		    struct counters_options *options, struct error *err)
{
	unsigned int same_pmu = variant_count(trial, "bystandersN");
	unsigned int other_pmu = variant_count(trial, "foreignN");

	background->children = variant_count(trial, "inheritN");
	options->inherit |= background->children > 0;
	options->cpu = trial->machine->cpu;
	if (same_pmu)
		return open_bystanders(background, trial->set->list.events[0], same_pmu, err);
	if (other_pmu)
		return open_bystanders(background, foreign_event(trial), other_pmu, err);
	if (trial_has(trial, "cgroup"))
		return aim_at_cgroup(background, options, err);
	if (trial_has(trial, "remote"))
		return aim_at_other_cpu(background, trial->machine->cpu, options, err);
	if (trial_has(trial, "cpuwide"))
		options->pid = -1;
	return 0;
}

int background_add_child(struct background *background, const struct trial *trial,
			 struct error *err)
{
	return add_partner(background, trial->machine->cpu, false, err);
}

int background_populate(struct background *background, const struct trial *trial, struct error *err)
{
	for (; background->children; background->children--) {
		if (background_add_child(background, trial, err))
			return -1;
	}
	return 0;
}

int background_work(struct background *background, struct error *err)
{
	/* The last child's work reaches the parent's count only if it did inherit the events. */
	if (background->partner_count)
		return partner_work(&background->partners[background->partner_count - 1], err);
	return proof_work(err);
}

void background_close(struct background *background)
{
	for (size_t i = 0; i < background->partner_count; i++)
		partner_stop(&background->partners[i]);
	free(background->partners);
	counters_free(&background->bystanders);
	if (background->cgroup_fd > 0)
		close(background->cgroup_fd);
	*background = (struct background){ 0 };
}
