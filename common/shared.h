/* Memory through which a forked child can answer its parent. */
#ifndef COMMON_SHARED_H
#define COMMON_SHARED_H

#include "common/error.h"

/* Zeroed, or NULL. */
void *shared_map(size_t bytes, struct error *err);
/* Takes NULL. */
void shared_unmap(void *memory, size_t bytes);

#endif
