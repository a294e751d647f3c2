/* From a result store to a static site. */
#ifndef PLOT_SITE_H
#define PLOT_SITE_H

#include "common/error.h"
#include "common/strbuf.h"
#include "harness/util/progress.h"

/*
 * Writes the site in @out_dir, whole or not at all. @formats are those beside SVG: "png" and
 * "pdf". A damaged run is left out with a note.
 */
int site_write(const char *results_dir, const char *out_dir, const struct strvec *formats,
	       struct progress *progress, struct error *err);

#endif
