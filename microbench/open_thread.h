/* Events that a case's prctl leaves alone. It toggles all that the calling thread has opened. */
#ifndef MICROBENCH_OPEN_THREAD_H
#define MICROBENCH_OPEN_THREAD_H

#include <linux/perf_event.h>
#include <sys/types.h>

/* event_open() from another thread, so @pid must not be 0. Returns a descriptor or -errno. */
int event_open_in_thread(const struct perf_event_attr *attr, pid_t pid, int cpu);

#endif
