#include "harness/command.h"
#include "harness/counting/survey.h"

#include <string.h>

static struct venue venue = { .cpu = -1 };
static const char *format = "table";

static const struct option_spec options[] = {
	VENUE_OPTIONS(venue),
	OPT("format", OPTION_CHOICE, &format, "table|csv", "csv has the unsupported events too"),
	{ 0 },
};

static int run(const struct strvec *operands, struct progress *progress, struct error *err)
{
	struct survey survey = { 0 };
	struct strbuf text = { 0 };
	int result = survey_measure(&survey, &venue, progress, err);

	if (!result) {
		(strcmp(format, "csv") ? survey_format_table : survey_format_csv)(&survey, &text);
		fputs(text.data, stdout);
	}
	strbuf_free(&text);
	survey_free(&survey);
	return result;
}

static const struct command events_command = {
	.name = "events",
	.summary = "list and check this machine's generic hardware events",
	.usage = "[OPTION]...",
	.about = "Lists the generic hardware and cache events that the machine supports, and\n"
		 "counts each under a workload with a known answer: a generic name does not\n"
		 "promise what is counted.",
	.options = options,
	.run = run,
};
COMMAND(events_command);
