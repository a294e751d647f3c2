/* Calls library.c, and makes the call of enable/sw/1/group. It is C and C++. */
#include <linux/perf_event.h>
#include <perfcost.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#ifdef __cplusplus
extern "C"
#endif
	int
	library_work(int value);

int main(void)
{
	struct perf_event_attr attr;
	int turns = 0;
	int fd;

	memset(&attr, 0, sizeof(attr));
	attr.size = sizeof(attr);
	attr.type = PERF_TYPE_SOFTWARE;
	attr.config = PERF_COUNT_SW_PAGE_FAULTS;
	attr.read_format = PERF_FORMAT_GROUP;
	attr.disabled = 1;
	attr.exclude_kernel = 1;
	fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	while (perfcost_next("library"))
		PERFCOST_TIME(turns = library_work(turns));
	while (perfcost_next("enable")) {
		PERFCOST_TIME(ioctl(fd, PERF_EVENT_IOC_ENABLE, 0));
		ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
	}
	perfcost_skip("absent", "there is no such thing here");
	return fd < 0;
}
