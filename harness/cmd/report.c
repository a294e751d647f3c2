#include "harness/command.h"
#include "harness/util/file.h"
#include "plot/outdir.h"
#include "plot/site.h"

#include <stdlib.h>

#define DEFAULT_SITE "results/site"

static const char *results_dir = DEFAULT_RESULTS;
static const char *out_dir = DEFAULT_SITE;
static bool png;
static bool pdf;

static const struct option_spec options[] = {
	OPT("results", OPTION_TEXT, &results_dir, "DIR",
	    "the store (default: " DEFAULT_RESULTS ")"),
	OPT("out", OPTION_TEXT, &out_dir, "DIR", "where the site goes (default: " DEFAULT_SITE ")"),
	OPT("png", OPTION_FLAG, &png, NULL, "also write each graph as PNG"),
	OPT("pdf", OPTION_FLAG, &pdf, NULL, "also write each graph as PDF"),
	{ 0 },
};

static int run_report(const struct strvec *operands, struct progress *progress, struct error *err)
{
	struct strvec formats = { 0 };
	char *index;
	int result;

	if (png)
		strvec_push(&formats, "png");
	if (pdf)
		strvec_push(&formats, "pdf");
	result = site_write(results_dir, out_dir, &formats, progress, err);
	strvec_free(&formats);
	if (result)
		return -1;
	index = path_join(out_dir, INDEX_FILE);
	progress_clear(progress);
	puts(index);
	free(index);
	return EXIT_DONE;
}

static const struct command report_command = {
	.name = "report",
	.summary = "draw the results as a static web site",
	.usage = "[OPTION]...",
	.about = "Writes pages with graphs of every kernel in the store, and prints the path of\n"
		 "the front page. An earlier site in the same folder is replaced whole; other\n"
		 "files there are kept. A damaged run is left out, with a warning.",
	.options = options,
	.run = run_report,
};
COMMAND(report_command);
