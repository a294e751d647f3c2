#include "harness/code/reach.h"

#include <fnmatch.h>
#include <string.h>

extern const char reach_table[];

/* Of kernel/events, arch/x86/events and drivers/perf. */
static const char perf_names[] =
	"?(_|__)@(*sys_perf_*|?(arch_|security_)perf_*|*pmu_*|event_@(sched*|function*|disable)|"
	"*_clock_event_*|ctx_?(re)sched*|@(group|merge)_sched_*|visit_groups_merge|"
	"inherit_@(event|group|task_group)|list_@(add|del)_event|@(free|put)_@(event|ctx)*|"
	"find_get_context|collect_event?(s)|x86_@(schedule_events|setup_perfctr|*_hardware)|"
	"*_event_constraints*|*hw_breakpoint*|*_bp_slot|handle_pmi_common|*pebs*|swevent_*)";
/* Every tracepoint has a handler with such a name. */
static const char tracepoint_names[] = "perf_trace_!(add|del|init|destroy|buf_*|event_*|run_*)";

bool reach_is_perf(const char *function)
{
	return !fnmatch(perf_names, function, FNM_EXTMATCH) &&
	       fnmatch(tracepoint_names, function, FNM_EXTMATCH);
}

char *reach_options(enum arch arch, const char *function)
{
	AUTO_FREE char *key = xasprintf("\n%s %s ", arch_name(arch), function);
	const char *line = strstr(reach_table, key);

	if (!line)
		return NULL;
	line += strlen(key);
	return xstrndup(line, strcspn(line, "\n"));
}
