/* Stand-ins for /sys and /proc, in the folder "fake". */
#ifndef TESTS_LIB_FAKE_MACHINE_H
#define TESTS_LIB_FAKE_MACHINE_H

#include "harness/util/file.h"
#include "tests/lib/unit.h"

#define DEVICES "fake/sys/bus/event_source/devices/"
#define SYSCTL "fake/proc/sys/kernel/"
#define NO_CAPS "0000000000000000"
#define PERFMON "0000004000000000"
#define SYS_ADMIN "0000000000200000"

static inline void put(const char *path, const char *text)
{
	char *dir = path_parent(path);
	struct error err;

	assert_ok(dir_make(dir, &err), err);
	assert_ok(file_write(path, text, strlen(text), &err), err);
	free(dir);
}

static inline int clear_machine(void **state)
{
	dir_remove("fake");
	return 0;
}

static inline void put_user(const char *level, const char *capabilities)
{
	char *status = xasprintf("Name:\tx\nCapEff:\t%s\nSeccomp:\t0\n", capabilities);

	put(SYSCTL "perf_event_paranoid", level);
	put("fake/proc/self/status", status);
	free(status);
}

static inline void put_hybrid(void)
{
	put(DEVICES "cpu_core/type", "4\n");
	put(DEVICES "cpu_core/cpus", "0-3,6\n");
	put(DEVICES "cpu_atom/type", "10\n");
	put(DEVICES "cpu_atom/cpus", "4-5\n");
	put(DEVICES "uncore_imc/type", "20\n");
	put(DEVICES "uncore_imc/cpumask", "0\n");
}

#endif
