/* Start, read and stop a group of cycles and instructions, with libc's wrappers alone. */
#include <errno.h>
#include <linux/perf_event.h>
#include <perfcost.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

static int open_event(uint64_t config, int leader)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = config,
		.disabled = leader < 0,
		.exclude_kernel = 1,
		.read_format = PERF_FORMAT_GROUP,
	};

	return (int)syscall(SYS_perf_event_open, &attr, 0, -1, leader, 0);
}

int main(void)
{
	int leader = open_event(PERF_COUNT_HW_CPU_CYCLES, -1);
	uint64_t values[3];
	ssize_t got;
	int failed = 0;

	if (leader < 0 || open_event(PERF_COUNT_HW_INSTRUCTIONS, leader) < 0) {
		const char *reason = errno == ENOENT ? "this machine has no PMU" : strerror(errno);

		perfcost_skip("raw-start", reason);
		perfcost_skip("raw-read", reason);
		perfcost_skip("raw-stop", reason);
		return 0;
	}
	while (perfcost_next("raw-start")) {
		PERFCOST_TIME(failed |= ioctl(leader, PERF_EVENT_IOC_ENABLE, 0));
		ioctl(leader, PERF_EVENT_IOC_DISABLE, 0);
	}
	while (perfcost_next("raw-read")) {
		ioctl(leader, PERF_EVENT_IOC_ENABLE, 0);
		PERFCOST_TIME(got = read(leader, values, sizeof(values)));
		ioctl(leader, PERF_EVENT_IOC_DISABLE, 0);
		failed |= got != sizeof(values) || !values[2];
	}
	while (perfcost_next("raw-stop")) {
		ioctl(leader, PERF_EVENT_IOC_ENABLE, 0);
		PERFCOST_TIME(failed |= ioctl(leader, PERF_EVENT_IOC_DISABLE, 0));
	}
	/* A status other than 0 fails the case, so that a failing call is not taken for a fast one.
	 */
	return !!failed;
}
