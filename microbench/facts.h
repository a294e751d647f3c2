/* What the running kernel and machine say about themselves, for env.csv. */
#ifndef MICROBENCH_FACTS_H
#define MICROBENCH_FACTS_H

/* Sends an env record for each fact that can be found. @cpu is the one being measured. */
void facts_emit(int cpu);

#endif
