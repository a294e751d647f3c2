/* Names and slugs for tracks and their kernels. Each is unique, whatever the store holds. */
#ifndef PLOT_MODEL_NAMES_H
#define PLOT_MODEL_NAMES_H

#include "plot/model/track.h"

void names_assign(struct track *tracks, size_t count);

#endif
