/* SIGINT, SIGTERM and SIGHUP set a flag, so that work unwinds through its own clean-up. */
#ifndef HARNESS_UTIL_INTERRUPT_H
#define HARNESS_UTIL_INTERRUPT_H

#include "common/error.h"

/* Also turns SIGPIPE and SIGXFSZ into errors from write(). */
void interrupt_install(void);
/* The signal that came, or 0. */
int interrupt_pending(void);
/* Fails with ERROR_INTERRUPTED once a signal has come. Long loops call it. */
int interrupt_check(struct error *err);
/* While held, no signal is reported: for clean-up that must run programs. Holds nest. */
void interrupt_hold(void);
void interrupt_release(void);

#endif
