#include "common/events/generic.h"

#include <stdio.h>
#include <string.h>

#define SPELLINGS_MAX 5

/* The main name, and then aliases. Tables of these are indexed by the kernel's number. */
struct spellings {
	const char *names[SPELLINGS_MAX];
};

static const struct spellings hardware[] = {
	[PERF_COUNT_HW_CPU_CYCLES] = { { "cycles", "cpu-cycles" } },
	[PERF_COUNT_HW_INSTRUCTIONS] = { { "instructions" } },
	[PERF_COUNT_HW_CACHE_REFERENCES] = { { "cache-references" } },
	[PERF_COUNT_HW_CACHE_MISSES] = { { "cache-misses" } },
	[PERF_COUNT_HW_BRANCH_INSTRUCTIONS] = { { "branches", "branch-instructions" } },
	[PERF_COUNT_HW_BRANCH_MISSES] = { { "branch-misses" } },
	[PERF_COUNT_HW_BUS_CYCLES] = { { "bus-cycles" } },
	[PERF_COUNT_HW_STALLED_CYCLES_FRONTEND] = { { "stalled-cycles-frontend",
						      "idle-cycles-frontend" } },
	[PERF_COUNT_HW_STALLED_CYCLES_BACKEND] = { { "stalled-cycles-backend",
						     "idle-cycles-backend" } },
	[PERF_COUNT_HW_REF_CPU_CYCLES] = { { "ref-cycles" } },
};

static const struct spellings software[] = {
	[PERF_COUNT_SW_CPU_CLOCK] = { { "cpu-clock" } },
	[PERF_COUNT_SW_TASK_CLOCK] = { { "task-clock" } },
	[PERF_COUNT_SW_PAGE_FAULTS] = { { "page-faults", "faults" } },
	[PERF_COUNT_SW_CONTEXT_SWITCHES] = { { "context-switches", "cs" } },
	[PERF_COUNT_SW_CPU_MIGRATIONS] = { { "cpu-migrations", "migrations" } },
	[PERF_COUNT_SW_PAGE_FAULTS_MIN] = { { "minor-faults" } },
	[PERF_COUNT_SW_PAGE_FAULTS_MAJ] = { { "major-faults" } },
	[PERF_COUNT_SW_ALIGNMENT_FAULTS] = { { "alignment-faults" } },
	[PERF_COUNT_SW_EMULATION_FAULTS] = { { "emulation-faults" } },
	[PERF_COUNT_SW_DUMMY] = { { "dummy" } },
	[PERF_COUNT_SW_BPF_OUTPUT] = { { "bpf-output" } },
	[PERF_COUNT_SW_CGROUP_SWITCHES] = { { "cgroup-switches" } },
};

static const struct spellings caches[] = {
	[PERF_COUNT_HW_CACHE_L1D] = { { "L1-dcache", "l1-d", "l1d", "L1-data" } },
	[PERF_COUNT_HW_CACHE_L1I] = { { "L1-icache", "l1-i", "l1i", "L1-instruction" } },
	[PERF_COUNT_HW_CACHE_LL] = { { "LLC", "L2" } },
	[PERF_COUNT_HW_CACHE_DTLB] = { { "dTLB", "d-tlb", "Data-TLB" } },
	[PERF_COUNT_HW_CACHE_ITLB] = { { "iTLB", "i-tlb", "Instruction-TLB" } },
	[PERF_COUNT_HW_CACHE_BPU] = { { "branch", "branches", "bpu", "btb", "bpc" } },
	[PERF_COUNT_HW_CACHE_NODE] = { { "node" } },
};

/* The singular and then the plural: main names need both. */
static const struct spellings operations[] = {
	[PERF_COUNT_HW_CACHE_OP_READ] = { { "load", "loads", "read" } },
	[PERF_COUNT_HW_CACHE_OP_WRITE] = { { "store", "stores", "write" } },
	[PERF_COUNT_HW_CACHE_OP_PREFETCH] = { { "prefetch", "prefetches", "speculative-read",
						"speculative-load" } },
};

static const struct spellings outcomes[] = {
	[PERF_COUNT_HW_CACHE_RESULT_ACCESS] = { { "refs", "Reference", "ops", "access" } },
	[PERF_COUNT_HW_CACHE_RESULT_MISS] = { { "misses", "miss" } },
};

/* Finds a name that is all of *@text or is followed by a dash, and steps over it. -1 if none. */
static int take_name(const struct spellings *table, size_t count, const char **text)
{
	for (size_t i = 0; i < count; i++) {
		for (size_t j = 0; j < SPELLINGS_MAX && table[i].names[j]; j++) {
			const char *rest = text_after(*text, table[i].names[j]);

			if (rest && (!*rest || *rest == '-')) {
				*text = rest;
				return (int)i;
			}
		}
	}
	return -1;
}

/* The same, after a dash. */
static int take_suffix(const struct spellings *table, size_t count, const char **text)
{
	const char *rest = text_after(*text, "-");
	int index = rest ? take_name(table, count, &rest) : -1;

	if (index >= 0)
		*text = rest;
	return index;
}

static bool find_plain(const struct spellings *table, size_t count, uint32_t type, const char *name,
		       struct perf_event_attr *attr)
{
	int index = take_name(table, count, &name);

	if (index < 0 || *name)
		return false;
	attr->type = type;
	attr->config = (unsigned int)index;
	return true;
}

static bool cache_has(int cache, int operation)
{
	if (cache == PERF_COUNT_HW_CACHE_ITLB || cache == PERF_COUNT_HW_CACHE_BPU)
		return operation == PERF_COUNT_HW_CACHE_OP_READ;
	return cache != PERF_COUNT_HW_CACHE_L1I || operation != PERF_COUNT_HW_CACHE_OP_WRITE;
}

static void set_cache(struct perf_event_attr *attr, int cache, int operation, int outcome)
{
	attr->type = PERF_TYPE_HW_CACHE;
	attr->config = (unsigned int)(cache | operation << 8 | outcome << 16);
}

/* Operation and outcome come in either order, and default to "load" and "refs". */
static enum generic_match find_cache(const char *name, struct perf_event_attr *attr)
{
	int cache = take_name(caches, ARRAY_SIZE(caches), &name);
	int operation = take_suffix(operations, ARRAY_SIZE(operations), &name);
	int outcome = take_suffix(outcomes, ARRAY_SIZE(outcomes), &name);

	if (operation < 0)
		operation = take_suffix(operations, ARRAY_SIZE(operations), &name);
	if (cache < 0 || *name)
		return GENERIC_UNKNOWN;
	if (!cache_has(cache, MAX(operation, 0)))
		return GENERIC_IMPOSSIBLE;
	set_cache(attr, cache, MAX(operation, 0), MAX(outcome, 0));
	return GENERIC_FOUND;
}

enum generic_match generic_find(const char *name, struct perf_event_attr *attr)
{
	if (find_plain(hardware, ARRAY_SIZE(hardware), PERF_TYPE_HARDWARE, name, attr) ||
	    find_plain(software, ARRAY_SIZE(software), PERF_TYPE_SOFTWARE, name, attr))
		return GENERIC_FOUND;
	return find_cache(name, attr);
}

static void list_plain(const struct spellings *table, size_t count, uint32_t type,
		       struct event_list *list)
{
	for (size_t i = 0; i < count; i++) {
		struct event *event = event_list_push(list, table[i].names[0]);

		event->attr.type = type;
		event->attr.config = i;
	}
}

static void list_caches(int operation, int outcome, struct event_list *list)
{
	bool miss = outcome == PERF_COUNT_HW_CACHE_RESULT_MISS;
	char name[64];

	for (int cache = 0; cache < (int)ARRAY_SIZE(caches); cache++) {
		if (!cache_has(cache, operation))
			continue;
		snprintf(name, sizeof(name), "%s-%s%s", caches[cache].names[0],
			 operations[operation].names[miss ? 0 : 1], miss ? "-misses" : "");
		set_cache(&event_list_push(list, name)->attr, cache, operation, outcome);
	}
}

void generic_list(uint32_t type, struct event_list *list)
{
	if (type == PERF_TYPE_HARDWARE)
		list_plain(hardware, ARRAY_SIZE(hardware), type, list);
	if (type == PERF_TYPE_SOFTWARE)
		list_plain(software, ARRAY_SIZE(software), type, list);
	if (type != PERF_TYPE_HW_CACHE)
		return;
	for (int outcome = 0; outcome < (int)ARRAY_SIZE(outcomes); outcome++) {
		for (int operation = 0; operation < (int)ARRAY_SIZE(operations); operation++)
			list_caches(operation, outcome, list);
	}
}

static void suggest_from(const struct spellings *table, size_t count, struct suggestion *guess)
{
	for (size_t i = 0; i < count; i++) {
		for (size_t j = 0; j < SPELLINGS_MAX && table[i].names[j]; j++)
			suggestion_offer(guess, table[i].names[j]);
	}
}

void generic_suggest(struct suggestion *guess)
{
	struct event_list list = { 0 };

	suggest_from(hardware, ARRAY_SIZE(hardware), guess);
	suggest_from(software, ARRAY_SIZE(software), guess);
	generic_list(PERF_TYPE_HW_CACHE, &list);
	for (size_t i = 0; i < list.count; i++)
		suggestion_offer(guess, list.events[i].name);
	event_list_free(&list);
}
