/* What the running kernel and machine say about themselves, for env.csv. */
#ifndef MICROBENCH_FACTS_H
#define MICROBENCH_FACTS_H

#include <stdbool.h>

/* The host's name and the model of @cpu. The caller frees it. */
char *facts_machine(int cpu);
/* Sends an env record for each fact that can be found. @cpu is the one being measured. */
void facts_emit(int cpu);

/* Sends nothing if @value is not finite. */
void facts_emit_number(const char *key, int decimals, double value);
void facts_emit_load(void);
/* Whether a second hardware thread may run on the core. */
bool facts_core_may_be_shared(void);

#endif
