/*
 * The loop that one would write by hand, sharing no code with perfcost. It prints the median
 * ticks of one call on a group of one page-faults event: minimal enable|disable|read|syscall
 */
#include <linux/perf_event.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define WARMUPS 100
#define SAMPLES 1000

static inline uint64_t ticks(void)
{
#ifdef __x86_64__
	uint32_t low;
	uint32_t high;

	__asm__ volatile("lfence; rdtsc; lfence" : "=a"(low), "=d"(high) : : "memory");
	return (uint64_t)high << 32 | low;
#else
	uint64_t now;

	__asm__ volatile("isb; mrs %0, cntvct_el0; isb" : "=r"(now) : : "memory");
	return now;
#endif
}

#define TIME(call, before, after)                         \
	for (int i = -WARMUPS; i < SAMPLES; i++) {        \
		uint64_t start;                           \
		before;                                   \
		start = ticks();                          \
		failed |= (call) < 0;                     \
		samples[i < 0 ? 0 : i] = ticks() - start; \
		after;                                    \
	}

static int compare(const void *a, const void *b)
{
	return (*(const uint64_t *)a > *(const uint64_t *)b) -
	       (*(const uint64_t *)a < *(const uint64_t *)b);
}

int main(int argc, char **argv)
{
	static uint64_t samples[SAMPLES];
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.read_format = PERF_FORMAT_GROUP,
		.disabled = 1,
		.exclude_kernel = 1,
	};
	const char *call = argc > 1 ? argv[1] : "";
	int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	int failed = fd < 0;
	uint64_t counts[2];

	explicit_bzero(samples, sizeof(samples));
	if (!strcmp(call, "enable"))
		TIME(ioctl(fd, PERF_EVENT_IOC_ENABLE, 0), , ioctl(fd, PERF_EVENT_IOC_DISABLE, 0))
	if (!strcmp(call, "disable"))
		TIME(ioctl(fd, PERF_EVENT_IOC_DISABLE, 0), ioctl(fd, PERF_EVENT_IOC_ENABLE, 0), )
	if (!strcmp(call, "read"))
		TIME(read(fd, counts, sizeof(counts)), , )
	if (!strcmp(call, "syscall"))
		TIME(getppid(), , )
	qsort(samples, SAMPLES, sizeof(samples[0]), compare);
	printf("%lu\n", samples[SAMPLES / 2]);
	return failed;
}
