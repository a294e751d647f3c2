/*
 * The microbench job that finds out what may be counted. Capabilities belong to a program's file,
 * so only the microbench can tell. Each step is a spec of one event. It sends
 *
 *	capabilities PERFMON SYS_ADMIN	first: each is 1 or 0
 *	opened, or refused REASON	for each step
 */
#ifndef COMMON_ACCESS_H
#define COMMON_ACCESS_H

#define JOB_ACCESS "access"

/* A step's round. */
enum access_scope {
	ACCESS_TASK = 1,
	ACCESS_CPU,
};

#endif
