/* Names kernel addresses. All of /proc/kallsyms would take seconds through a serial port. */
#ifndef MICROBENCH_KALLSYMS_H
#define MICROBENCH_KALLSYMS_H

#include "common/address.h"
#include "common/error.h"

/* Sends "symbol HEX NAME" for each function that holds one of the sorted @wanted. */
int kallsyms_emit(const struct addresses *wanted, struct error *err);

#endif
