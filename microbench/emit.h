/* Sends records to the harness, on stdout. Only the first process of a microbench does. */
#ifndef MICROBENCH_EMIT_H
#define MICROBENCH_EMIT_H

#include "common/record.h"

/* As in emit(RECORD("env", key, value)). */
void emit(const char *const *words);
/* Sends the "end" record. */
void emit_end(void);

#endif
