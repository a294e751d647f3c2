/* Lists each step under the kernel that brought it. */
#ifndef PLOT_MODEL_FINDINGS_H
#define PLOT_MODEL_FINDINGS_H

#include "plot/model/track.h"

/* Also loads their explanations. The error of a damaged one is pushed on @warnings. */
void findings_build(struct track *track, const char *results_dir, struct strvec *warnings);
/* How far a step moved, in percent or points. A broken case moved without bound. */
double finding_size(const struct finding *finding);

#endif
