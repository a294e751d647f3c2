/* Reading a counter from user space, through the first page of its event's mapping. */
#ifndef MICROBENCH_USERPAGE_H
#define MICROBENCH_USERPAGE_H

#include "common/error.h"
#include "microbench/cpu.h"

#include <linux/perf_event.h>

struct reading {
	uint64_t count;
	uint64_t enabled_ns;
	uint64_t running_ns;
};

/*
 * The whole protocol. Returns false if the event is on no counter that user space may read, and
 * read() must be used. @read_counter is cpu_read_counter(), or a test's stand-in.
 */
ALWAYS_INLINE bool userpage_read(const volatile struct perf_event_mmap_page *page,
				 uint64_t (*read_counter)(uint32_t), struct reading *reading)
{
	uint32_t sequence;
	bool readable;

	do {
		uint32_t index;
		uint32_t width;

		sequence = page->lock;
		__asm__ volatile("" : : : "memory");
		reading->enabled_ns = page->time_enabled;
		reading->running_ns = page->time_running;
		reading->count = (uint64_t)page->offset;
		index = page->index;
		width = page->pmc_width;
		readable = page->cap_user_rdpmc && index && width && width <= 64;
		if (readable) {
			/* A counter starts below zero, so its top bit is a sign. */
			int64_t raised = (int64_t)(read_counter(index - 1) << (64 - width));

			reading->count += (uint64_t)(raised >> (64 - width));
		}
		__asm__ volatile("" : : : "memory");
	} while (page->lock != sequence);
	return readable;
}

/* Maps the page without touching it. Returns NULL on failure. */
struct perf_event_mmap_page *userpage_map(int fd, struct error *err);
/* Takes NULL. */
void userpage_unmap(struct perf_event_mmap_page *page);
/* Sets @err to why a mapping failed with @errnum, and returns -1. */
int userpage_map_failed(int errnum, struct error *err);
/* Sets @err to why userpage_read() gave false for a running event of @type, and returns -1. */
int userpage_unreadable(uint32_t type, struct error *err);

#endif
