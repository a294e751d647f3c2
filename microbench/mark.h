/* Tells the exact guest's plugin, which sees every instruction, what the windows are about. */
#ifndef MICROBENCH_MARK_H
#define MICROBENCH_MARK_H

/* Sections that list instructions' addresses: see MARK_EDGE, and mark(). */
#define MARK_EDGES_SECTION "window_edges"
#define MARK_LOADS_SECTION "mark_loads"

/* The last two windows make one sample: the later one less the earlier. */
#define MARK_DIFFERENCE "-"

/* @text is that, or the name of the case whose windows follow. Never call it inside a window. */
void mark(const char *text);

#endif
