/* The two microbench jobs that count events instead of timing calls. */
#ifndef COMMON_COUNTING_H
#define COMMON_COUNTING_H

/*
 * The job "equiv" counts two events side by side. Each step names a workload. It sends
 *
 *	pair SCOPE WORKLOAD A B CPUS	for each step and scope, summed over so many CPUs
 *	unable SCOPE REASON		once, in place of a scope's pairs
 *	hardware			first, if either event is counted by a PMU and not by the
 *kernel
 */
#define JOB_EQUIV "equiv"
#define PLAN_EQUIV_A "equiv.a"
#define PLAN_EQUIV_B "equiv.b"
#define PLAN_EQUIV_ARG "equiv.arg.%zu" /* the words of the workload "command", from 0 */
#define WORKLOAD_COMMAND "command"

enum scope {
	SCOPE_THREAD,
	SCOPE_SYSTEM,
	SCOPE_COUNT,
};

static inline const char *scope_name(enum scope scope)
{
	return scope == SCOPE_THREAD ? "thread" : "system";
}

/*
 * The job "survey" counts one generic event in user space. Each step is "EVENT WORKLOAD", and
 * its round is a multiple of the workload's usual size. For each, in order, it sends one of
 *
 *	counted COUNT OPERATIONS		what was counted, and what the workload did
 *	uncounted REASON			the event opens, but this workload could not be
 *counted lacking REASON			the event does not open
 */
#define JOB_SURVEY "survey"

#endif
