/*
 * What the job "trace" and the debugger that follows it agree on. The job measures the plan's
 * one case, then takes samples between two marks until one costs what was measured. It sends:
 *
 *	traced MEASURED VALUE STEADY	the case's figure, the last marked sample's, and 1 or 0
 *	symbol HEX NAME			as in kallsyms.h
 */
#ifndef MICROBENCH_JOBS_TRACE_H
#define MICROBENCH_JOBS_TRACE_H

#include "common/base.h"

/* Sections of the microbench that list addresses: see MARK_EDGE, and enum trace_mark. */
#define TRACE_EDGES_SECTION "window_edges"
#define TRACE_MARKS_SECTION "trace_marks"

/* Functions that do nothing, for breakpoints. */
enum trace_mark {
	TRACE_MARK_BEGIN, /* its argument is the case's figure */
	TRACE_MARK_END, /* its argument is 1 if another sample follows without a sleep */
	/* Its argument points to a count and room for addresses, to fill in with those to name. */
	TRACE_MARK_SYMBOLS,
	TRACE_MARK_COUNT,
};

#define TRACE_ADDRESSES_MAX 65536

#endif
