#include "common/events/open.h"

#include "common/events/core_pmu.h"
#include "common/events/pmu.h"
#include "common/io.h"
#include "common/text.h"

#include <linux/capability.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LOWER_PARANOID "run as root, or run \"sudo sysctl kernel.perf_event_paranoid=%ld\""

int event_open(const struct perf_event_attr *attr, pid_t pid, int cpu, int group_fd,
	       unsigned long flags)
{
	/* The kernel writes its own size into an attr that it finds too large. */
	struct perf_event_attr copy = *attr;
	long fd = syscall(SYS_perf_event_open, &copy, pid, cpu, group_fd,
			  flags | PERF_FLAG_FD_CLOEXEC);

	return fd < 0 ? -errno : (int)fd;
}

static long read_sysctl(const char *procfs, const char *name, long fallback)
{
	char *path = xasprintf("%s/sys/kernel/%s", procfs, name);
	long value = io_read_number(path, fallback);

	free(path);
	return value;
}

static uint64_t status_field(const char *status, const char *key)
{
	const char *line = status ? strstr(status, key) : NULL;

	return line ? strtoull(line + strlen(key), NULL, 16) : 0;
}

/* Capabilities inside a user namespace mean nothing to perf_event. */
static bool in_user_namespace(const char *procfs)
{
	char *map = io_read_setting("%s/self/uid_map", procfs);
	bool inside = map && !text_ends_with(map, " 4294967295");

	free(map);
	return inside;
}

struct event_access event_access_read(const char *procfs, const char *sysfs)
{
	const char *proc = procfs ? procfs : "/proc";
	char *status = io_read_setting("%s/self/status", proc);
	uint64_t capabilities = in_user_namespace(proc) ? 0 : status_field(status, "\nCapEff:");
	struct strvec cores = { 0 };
	struct event_access access = {
		.paranoid = read_sysctl(proc, "perf_event_paranoid", PARANOID_UNKNOWN),
		.max_sample_rate_hz = read_sysctl(proc, "perf_event_max_sample_rate", 0),
		.perfmon = capabilities >> CAP_PERFMON & 1,
		.sys_admin = capabilities >> CAP_SYS_ADMIN & 1,
		.seccomp = status_field(status, "\nSeccomp:") != 0,
	};

	pmu_list_cores(sysfs, &cores);
	access.core_pmu = cores.count > 0;
	strvec_free(&cores);
	free(status);
	return access;
}

static bool is_generic_hardware(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE;
}

static int explain_denied(const struct event_access *access, const struct perf_event_attr *attr,
			  int errnum, pid_t pid, struct error *err)
{
	long allowed = attr->exclude_kernel ? 2 : 1;
	long level = access->paranoid;
	bool bound = !access->sys_admin && (!access->perfmon || level > 2);

	if (pid == -1)
		allowed = 0;
	if (bound && level > 2)
		return error_skip(err,
				  "kernel.perf_event_paranoid is %ld, which allows nothing without "
				  "CAP_SYS_ADMIN; " LOWER_PARANOID,
				  level, allowed);
	if (bound && level > allowed && pid == -1)
		return error_skip(err,
				  "kernel.perf_event_paranoid is %ld, which forbids counting a "
				  "whole CPU; " LOWER_PARANOID,
				  level, allowed);
	if (bound && level > allowed)
		return error_skip(
			err,
			"kernel.perf_event_paranoid is %ld, which forbids counting in the "
			"kernel; add the modifier :u, " LOWER_PARANOID,
			level, allowed);
	if (errnum == EPERM && access->seccomp)
		return error_skip(err, "a seccomp filter forbids perf_event_open; start the "
				       "container with --cap-add PERFMON, or run outside it");
	if (bound)
		return error_skip(err, "this event needs privilege; " LOWER_PARANOID, -1L);
	return error_skip(err, "permission denied despite privilege; check the kernel's lockdown "
			       "mode and its SELinux or AppArmor policy");
}

static int explain_absent(const struct event_access *access, const struct perf_event_attr *attr,
			  struct error *err)
{
	if (!is_generic_hardware(attr) && attr->type != PERF_TYPE_RAW)
		return error_skip(err, "this kernel has no such event; check its type and config "
				       "with \"perfcost event\"");
	if (!access->core_pmu)
		return error_skip(
			err,
			"this machine has no hardware PMU; \"perfcost run --kernel IMAGE\" models "
			"one (--pmu intel or amd), and a VM's hypervisor may be able to expose one");
	return error_skip(err, "this CPU's PMU does not have the event; \"perfcost events\" lists "
			       "those that it has");
}

static int explain_invalid(const struct event_access *access, const struct perf_event_attr *attr,
			   size_t position, struct error *err)
{
	long limit_hz = access->max_sample_rate_hz;

	if (position && (attr->pinned || attr->exclusive))
		return error_set(err, "only a group's leader can be pinned or exclusive; put the "
				      "modifier after the closing brace");
	if (attr->freq && limit_hz > 0 && attr->sample_freq > (uint64_t)limit_hz)
		return error_skip(err,
				  "the kernel samples at no more than %ld Hz; lower freq, or run "
				  "\"sudo sysctl kernel.perf_event_max_sample_rate=%llu\"",
				  limit_hz, attr->sample_freq);
	if (position)
		return error_skip(
			err,
			"the PMU has no room for event %zu of a group, or the group mixes "
			"PMUs; use smaller groups",
			position + 1);
	if (attr->type == PERF_TYPE_BREAKPOINT)
		return error_skip(err, "the CPU cannot watch that; align the address to the "
				       "length, and on x86 use w or rw instead of r");
	return error_skip(err, "the PMU rejects this event; check its config, and try it without "
			       "modifiers or a period");
}

static int explain_cause(const struct event_access *access, const struct perf_event_attr *attr,
			 int errnum, pid_t pid, size_t position, struct error *err)
{
	switch (errnum) {
	case EACCES:
	case EPERM:
		return explain_denied(access, attr, errnum, pid, err);
	case ENOENT:
	case ENODEV:
	case ENXIO:
		return explain_absent(access, attr, err);
	case EINVAL:
		return explain_invalid(access, attr, position, err);
	case EOPNOTSUPP:
		if (attr->precise_ip)
			return error_skip(err, "the PMU is not that precise; drop a p modifier");
		if (attr->sample_period)
			return error_skip(err, "the PMU cannot sample; drop the period or freq");
		return error_skip(err, "the PMU cannot count it that way; drop the modifiers");
	case ENOSPC:
		return error_skip(err,
				  "the CPU has no breakpoint slot left; use fewer breakpoints");
	case E2BIG:
		return error_skip(err, "the group is too large to read, or the kernel too old for "
				       "a field that is set; use smaller groups");
	case EMFILE:
		return error_skip(err, "too many open files; raise the limit with \"ulimit -n\"");
	case EBUSY:
		return error_skip(err, "another program has the PMU to itself; stop that profiler");
	case ENOSYS:
		return error_skip(err, "this kernel has no perf_event_open; build it with "
				       "CONFIG_PERF_EVENTS=y");
	default:
		return error_set(err, "%s", strerror(errnum));
	}
}

int event_explain_for(const struct event_access *access, const struct event *event, int errnum,
		      pid_t pid, size_t position, struct error *err)
{
	explain_cause(access, &event->attr, abs(errnum), pid, position, err);
	return error_wrap(err, "cannot open %s", event->name);
}

int event_explain(const struct event *event, int errnum, pid_t pid, size_t position,
		  struct error *err)
{
	struct event_access access = event_access_read(NULL, NULL);

	return event_explain_for(&access, event, errnum, pid, position, err);
}

uint32_t event_hybrid_pmu(const char *sysfs, int cpu)
{
	struct strvec cores = { 0 };
	uint32_t type = 0;

	pmu_list_cores(sysfs, &cores);
	for (size_t i = 0; cores.count > 1 && i < cores.count && !type; i++) {
		char *cpus = pmu_read(sysfs, cores.items[i], ".", "cpus");

		if (cpus && cpu >= 0 && range_list_has(cpus, (unsigned long)cpu))
			pmu_type(sysfs, cores.items[i], &type);
		free(cpus);
	}
	strvec_free(&cores);
	return type;
}

/* Kernels have had the feature backported, so their release does not tell. */
static bool needs_own_codes(const struct core_pmu *pmu)
{
	struct perf_event_attr cycles = {
		.size = sizeof(cycles),
		.disabled = 1,
		.exclude_kernel = 1,
	};
	int fd;

	core_pmu_aim(pmu, &cycles);
	fd = event_open(&cycles, 0, -1, -1, 0);
	if (fd >= 0)
		close(fd);
	return fd == -ENOENT;
}

void event_aim(struct perf_event_attr *attr, uint32_t pmu_type)
{
	static struct core_pmu last;

	if (!pmu_type)
		return;
	if (last.type != pmu_type) {
		last = core_pmu_find(NULL, pmu_type);
		last.needs_own_codes = last.name[0] && needs_own_codes(&last);
	}
	core_pmu_aim(&last, attr);
}
