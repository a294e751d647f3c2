/* The target "exact", for those who need more of its guest than a visit. */
#ifndef HARNESS_GUEST_EXACT_H
#define HARNESS_GUEST_EXACT_H

#include "harness/guest/guest.h"

/* Completes the visit's plan, and gives a guest that is not started yet. */
struct guest exact_guest(const struct visit *visit);

#endif
