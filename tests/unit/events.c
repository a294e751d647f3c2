#include "common/events/generic.h"
#include "common/events/open.h"
#include "harness/doctor/doctor.h"
#include "harness/events/vendor.h"
#include "harness/util/file.h"
#include "tests/lib/unit.h"

#include <stdio.h>

#define DEVICES "fake/sys/bus/event_source/devices/"
#define CPUS "fake/sys/devices/system/cpu/"
#define SYSCTL "fake/proc/sys/kernel/"
#define NO_CAPS "0000000000000000"
#define PERFMON "0000004000000000"
#define SYS_ADMIN "0000000000200000"

static struct error err;

static void put(const char *path, const char *text)
{
	char *dir = path_parent(path);

	assert_ok(dir_make(dir, &err), err);
	assert_ok(file_write(path, text, strlen(text), &err), err);
	free(dir);
}

static int clear_machine(void **state)
{
	dir_remove("fake");
	return 0;
}

static void put_user(const char *level, const char *capabilities)
{
	char *status = xasprintf("Name:\tx\nCapEff:\t%s\nSeccomp:\t0\n", capabilities);

	put(SYSCTL "perf_event_paranoid", level);
	put("fake/proc/self/status", status);
	free(status);
}

static void put_hybrid(void)
{
	put(DEVICES "cpu_core/type", "4\n");
	put(DEVICES "cpu_core/cpus", "0-3,6\n");
	put(DEVICES "cpu_atom/type", "10\n");
	put(DEVICES "cpu_atom/cpus", "4-5\n");
	put(DEVICES "uncore_imc/type", "20\n");
	put(DEVICES "uncore_imc/cpumask", "0\n");
}

static const char *explained(const char *spec, int errnum, pid_t pid, size_t position)
{
	struct event_access access = event_access_read("fake/proc", "fake/sys");
	struct event_list list = { 0 };

	assert_ok(spec_parse(spec, NULL, &list, &err), err);
	assert_int_equal(event_explain_for(&access, list.events, errnum, pid, position, &err), -1);
	assert_null(strchr(err.text, '\n'));
	event_list_free(&list);
	return err.text;
}

static void each_paranoid_level_gets_the_least_remedy(void **state)
{
	put_user("2\n", NO_CAPS);
	assert_contains(explained("cs", EACCES, 0, 0), "add the modifier :u");
	assert_contains(err.text, "kernel.perf_event_paranoid=1");
	assert_int_equal(err.kind, ERROR_UNSUPPORTED);
	put_user("1\n", NO_CAPS);
	assert_contains(explained("cs", EACCES, -1, 0), "kernel.perf_event_paranoid=0");
	put_user("3\n", PERFMON);
	assert_contains(explained("cs:u", EACCES, 0, 0), "is 3, which allows nothing");
	assert_contains(err.text, "kernel.perf_event_paranoid=2");
	put_user("4\n", SYS_ADMIN);
	assert_contains(explained("cs", EACCES, 0, 0), "despite privilege");
	put("fake/proc/self/uid_map", "0 1000 1\n");
	assert_contains(explained("cs", EACCES, 0, 0), "is 4, which allows nothing");
}

static void other_failures_name_their_cause(void **state)
{
	put_user("-1\n", NO_CAPS);
	put("fake/proc/self/status", "Name:\tx\nSeccomp:\t2\n");
	put(SYSCTL "perf_event_max_sample_rate", "2500\n");
	assert_contains(explained("cs", EPERM, 0, 0), "seccomp");
	assert_contains(explained("cycles", ENOENT, 0, 0), "no hardware PMU");
	put_hybrid();
	assert_contains(explained("cycles", ENOENT, 0, 0), "does not have the event");
	assert_contains(explained("cycles", EINVAL, 0, 7), "no room for event 8");
	assert_contains(explained("cycles/freq=4000/", EINVAL, 0, 0), "no more than 2500 Hz");
	assert_contains(explained("cycles:p", EOPNOTSUPP, 0, 0), "drop a p");
	assert_contains(explained("cycles", EMFILE, 0, 0), "ulimit -n");
	assert_contains(explained("cycles:D", EINVAL, 0, 1), "only a group's leader");
	assert_int_equal(err.kind, ERROR_FAILED);
}

static void generic_events_are_aimed_at_the_cpus_own_pmu(void **state)
{
	struct perf_event_attr cache = { .type = PERF_TYPE_HW_CACHE, .config = 0x10002 };
	struct perf_event_attr software = { .type = PERF_TYPE_SOFTWARE, .config = 2 };

	put(DEVICES "cpu_core/type", "4\n");
	put(DEVICES "cpu_core/cpus", "0-3\n");
	assert_int_equal(event_hybrid_pmu("fake/sys", 0), 0);
	put_hybrid();
	assert_int_equal(event_hybrid_pmu("fake/sys", 6), 4);
	assert_int_equal(event_hybrid_pmu("fake/sys", 5), 10);
	assert_int_equal(event_hybrid_pmu("fake/sys", 7), 0);
	event_aim(&cache, 10);
	event_aim(&cache, 4);
	event_aim(&software, 10);
	assert_int_equal(cache.config, 0xa00010002);
	assert_int_equal(software.config, 2);
}

static void assert_same_events(const struct event_list *a, const struct event_list *b)
{
	assert_int_equal(a->count, b->count);
	for (size_t i = 0; i < a->count; i++) {
		assert_memory_equal(&a->events[i].attr, &b->events[i].attr,
				    sizeof(a->events->attr));
		assert_int_equal(a->events[i].member, b->events[i].member);
		assert_string_equal(a->events[i].name, b->events[i].name);
	}
}

static void listed_names_parse_to_themselves_in_config_order(void **state)
{
	struct event_list listed = { 0 }, parsed = { 0 };

	generic_list(PERF_TYPE_HW_CACHE, &listed);
	assert_int_equal(listed.count, 32);
	for (size_t i = 1; i < listed.count; i++)
		assert_true(listed.events[i - 1].attr.config < listed.events[i].attr.config);
	generic_list(PERF_TYPE_HARDWARE, &listed);
	generic_list(PERF_TYPE_SOFTWARE, &listed);
	for (size_t i = 0; i < listed.count; i++)
		assert_ok(spec_parse(listed.events[i].name, NULL, &parsed, &err), err);
	assert_int_equal(spec_parse("cs,cs,bogus", NULL, &parsed, &err), -1);
	assert_same_events(&listed, &parsed);
	event_list_free(&listed);
	event_list_free(&parsed);
}

static void a_resolved_spec_gives_the_same_events_without_libpfm4(void **state)
{
	const char *spec = "{nhm::inst_retired:any_p:c=16:i=1:u,cs}:D, nhm::unhalted_core_cycles:"
			   "period=5000:mg,nhm::offcore_response_0:dmnd_data_rd:local_dram:Ie";
	struct event_list direct = { 0 }, resolved = { 0 };
	struct strbuf text = { 0 };

	assert_ok(vendor_resolve(spec, &text, &err), err);
	assert_ok(vendor_parse(spec, NULL, &direct, &err), err);
	assert_ok(spec_parse(text.data, NULL, &resolved, &err), err);
	assert_same_events(&direct, &resolved);
	event_list_free(&direct);
	event_list_free(&resolved);
	strbuf_free(&text);
}

static void resolving_leaves_pmus_and_tracepoints_to_the_measured_machine(void **state)
{
	const char *spec = "{ other_pmu/event=0x11,long/u, nosuch:probe }:D,cs";
	struct event_list list = { 0 };
	struct strbuf text = { 0 };

	assert_ok(vendor_resolve(spec, &text, &err), err);
	assert_string_equal(text.data, spec);
	assert_int_equal(spec_parse(spec, NULL, &list, &err), -1);
	assert_int_equal(err.kind, ERROR_UNSUPPORTED);
	assert_int_equal(vendor_resolve("other_pmu/event=1", &text, &err), -1);
	assert_int_equal(err.kind, ERROR_FAILED);
	strbuf_free(&text);
}

static const char *diagnosis(void)
{
	static char text[8192];
	struct findings findings = { 0 };
	struct strbuf out = { 0 };

	doctor_check_access("fake", &findings);
	doctor_check_noise("fake", &findings);
	findings_format(&findings, "title", &out);
	snprintf(text, sizeof(text), "%s", out.data);
	strbuf_free(&out);
	findings_free(&findings);
	return text;
}

static void doctor_gives_a_fix_for_each_fault_of_a_laptop(void **state)
{
	put_user("2\n", NO_CAPS);
	put_hybrid();
	put(DEVICES "cpu_atom/rdpmc", "0\n");
	put(SYSCTL "nmi_watchdog", "1\n");
	put(CPUS "cpufreq/policy0/scaling_governor", "performance\n");
	put(CPUS "cpufreq/policy1/scaling_governor", "powersave\n");
	put(CPUS "intel_pstate/no_turbo", "0\n");
	put(CPUS "smt/active", "1\n");
	put("fake/sys/devices/system/clocksource/clocksource0/current_clocksource", "hpet\n");
	put("fake/proc/cpuinfo", "flags : fpu hypervisor\n");
	assert_contains(diagnosis(),
			"note  paranoid level   2: the built-in event sets count user");
	assert_contains(diagnosis(), "cpu_atom on CPUs 4-5, cpu_core on CPUs 0-3,6; hybrid");
	assert_contains(diagnosis(),
			"echo 1 | sudo tee /sys/bus/event_source/devices/cpu_atom/rdpmc");
	assert_contains(diagnosis(), "sudo sysctl kernel.nmi_watchdog=0");
	assert_contains(diagnosis(), "note  governor         powersave");
	assert_contains(diagnosis(),
			"echo 1 | sudo tee /sys/devices/system/cpu/intel_pstate/no_turbo");
	assert_contains(diagnosis(), "note  SMT");
	assert_contains(diagnosis(), "note  clocksource      hpet");
	assert_contains(diagnosis(), "note  hypervisor");
	put_user("3\n", PERFMON);
	assert_contains(diagnosis(), "no    paranoid level   3: no events without CAP_SYS_ADMIN");
}

static void doctor_has_nothing_to_fix_on_a_tuned_arm_server(void **state)
{
	put_user("2\n", PERFMON);
	put(DEVICES "armv8_pmuv3_0/cpus", "0-63\n");
	put(CPUS "cpufreq/policy0/scaling_governor", "performance\n");
	put(CPUS "cpufreq/boost", "0\n");
	put(CPUS "isolated", "8-9\n");
	put("fake/sys/devices/system/clocksource/clocksource0/current_clocksource",
	    "arch_sys_counter\n");
	put(SYSCTL "perf_user_access", "0\n");
	assert_contains(diagnosis(), "sudo sysctl kernel.perf_user_access=1");
	put(SYSCTL "perf_user_access", "1\n");
	assert_null(strstr(diagnosis(), "fix:"));
	assert_null(strstr(diagnosis(), "\n  no"));
}

#define TEST(name) cmocka_unit_test_setup(name, clear_machine)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(each_paranoid_level_gets_the_least_remedy),
		TEST(other_failures_name_their_cause),
		TEST(generic_events_are_aimed_at_the_cpus_own_pmu),
		TEST(listed_names_parse_to_themselves_in_config_order),
		TEST(a_resolved_spec_gives_the_same_events_without_libpfm4),
		TEST(resolving_leaves_pmus_and_tracepoints_to_the_measured_machine),
		TEST(doctor_gives_a_fix_for_each_fault_of_a_laptop),
		TEST(doctor_has_nothing_to_fix_on_a_tuned_arm_server),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
