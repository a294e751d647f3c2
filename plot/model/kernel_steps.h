/* Lists each step under the kernel that brought it. */
#ifndef PLOT_MODEL_KERNEL_STEPS_H
#define PLOT_MODEL_KERNEL_STEPS_H

#include "plot/model/track.h"

/* Also loads their explanations. The error of a damaged one is pushed on @warnings. */
void kernel_steps_build(struct track *track, const char *results_dir, struct strvec *warnings);
/* How far a step moved, in percent or points. A broken case moved without bound. */
double case_step_size(const struct case_step *item);

#endif
