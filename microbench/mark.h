/* Tells the exact guest's plugin, which sees every instruction, what the windows are about. */
#ifndef MICROBENCH_MARK_H
#define MICROBENCH_MARK_H

/* The section that lists the addresses of the microbench's own edges: see MARK_EDGE. */
#define MARK_EDGES_SECTION "window_edges"

/*
 * The plugin knows these instructions by their bytes, which no compiler writes: the load by which
 * mark() spells, and the reading of the clock in perfcost.h.
 */
#define MARK_LOAD_X86_64 "\x47\x0f\xb6\x00"
#define MARK_LOAD_ARM64 "\x31\x0a\x40\x38"
#define MARK_PROGRAM_EDGE_X86_64 "\x47\x0f\x31"
#define MARK_PROGRAM_EDGE_ARM64 "\x51\xe0\x3b\xd5"

/* The last two windows make one sample: the later one less the earlier. */
#define MARK_DIFFERENCE "-"

/* @text is that, or the name of the case whose windows follow. Never call it inside a window. */
void mark(const char *text);

#endif
