#include "microbench/userpage.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int userpage_map_failed(int errnum, struct error *err)
{
	if (errnum == EPERM)
		return error_skip(
			err,
			"the kernel will not lock more pages for events; raise the limit: sudo sysctl kernel.perf_event_mlock_kb=2048");
	return error_set(err, "cannot map an event's page: %s", strerror(errnum));
}

struct perf_event_mmap_page *userpage_map(int fd, struct error *err)
{
	void *page = mmap(NULL, (size_t)getpagesize(), PROT_READ, MAP_SHARED, fd, 0);

	if (page != MAP_FAILED)
		return page;
	userpage_map_failed(errno, err);
	return NULL;
}

void userpage_unmap(struct perf_event_mmap_page *page)
{
	if (page)
		munmap(page, (size_t)getpagesize());
}

int userpage_unreadable(uint32_t type, struct error *err)
{
	if (type == PERF_TYPE_SOFTWARE || type == PERF_TYPE_TRACEPOINT ||
	    type == PERF_TYPE_BREAKPOINT)
		return error_skip(err,
				  "only hardware events have a counter that user space can read");
	return error_skip(err, "user space may not read this counter; allow it: %s",
			  CPU_USER_ACCESS_REMEDY);
}
