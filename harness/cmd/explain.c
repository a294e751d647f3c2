#include "harness/command.h"

#include "common/text.h"
#include "harness/explain/explain.h"
#include "harness/explain/render.h"
#include "harness/sweep/select.h"

#include <stdlib.h>
#include <string.h>

static const char *config_path;
static const char *results_dir;
static const char *case_name;
static const char *append;
static const char *format_name = "table";
static struct selection selection;
static bool sample;
static int cpu = -1;

static const struct option_spec options[] = {
	OPT("case", OPTION_TEXT, &case_name, "CASE", "the case, such as disable/sw/1/group"),
	OPT("format", OPTION_CHOICE, &format_name, "table|csv|tree|folded|lines",
	    "by function, as a call tree, as folded stacks or by source line"),
	OPT("config", OPTION_TEXT, &config_path, "FILE",
	    "where kernels are named (default: " DEFAULT_CONFIG ")"),
	OPT("results", OPTION_TEXT, &results_dir, "DIR",
	    "keep the difference in this store, for its pages to show"),
	OPT("events", OPTION_LIST, &selection.specs, "SPEC",
	    "an event set of your own, as for run"),
	OPT("append", OPTION_TEXT, &append, "ARGS", "more kernel arguments for the guests"),
	OPT("sample", OPTION_FLAG, &sample, NULL,
	    "sample an image on its target, in place of stepping"),
	OPT("cpu", OPTION_INT, &cpu, "N", "the CPU on which to sample", .max = 65535),
	{ 0 },
};

static const struct format {
	const char *name;
	void (*render)(const struct breakdown *before, const struct breakdown *after,
		       struct strbuf *out);
	bool for_people;
} formats[] = {
	{ "table", render_table, true },    { "tree", render_tree, true },
	{ "lines", render_lines, true },    { "csv", render_csv, false },
	{ "folded", render_folded, false },
};

struct session {
	struct config config;
	struct dict event_sets;
	struct strvec cases;
	struct testbed testbeds[2];
	struct difference difference;
};

static int choose_case(struct session *session, struct error *err)
{
	const struct strvec *cases = &session->cases;

	if (!case_name)
		return error_set(err, "explain needs --case; \"perfcost list\" shows the cases");
	strvec_push(&selection.globs, case_name);
	if (select_event_sets(&selection, &session->config, &session->event_sets, err) ||
	    select_cases(&selection, &session->event_sets, &session->cases, err))
		return -1;
	if (cases->count != 1)
		return error_set(err, "\"%s\" selects %zu cases; name one, such as %s", case_name,
				 cases->count, cases->items[0]);
	return 0;
}

/* Without operands, the one testbed is the running kernel. */
static int open_testbeds(struct session *session, const struct strvec *operands,
			 struct progress *progress, struct error *err)
{
	for (size_t i = 0; i < MAX(operands->count, 1); i++) {
		struct testbed *testbed = &session->testbeds[i];

		*testbed = (struct testbed){ .cpu = cpu, .progress = progress };
		if (operands->count &&
		    config_resolve(&session->config, operands->items[i], &testbed->spec, err))
			return -1;
		config_append(&session->config, &testbed->spec, append);
		if (testbed_open(testbed, &session->config, err))
			return -1;
	}
	/* Builds of one tree have the same release, which would not say which is which. */
	if (operands->count == 2 &&
	    !strcmp(testbed_name(&session->testbeds[0]), testbed_name(&session->testbeds[1]))) {
		session->testbeds[0].spec.name = operands->items[0];
		session->testbeds[1].spec.name = operands->items[1];
	}
	return 0;
}

static void add_heading(const char *name, const struct breakdown *before,
			const struct breakdown *after, struct strbuf *out)
{
	char *old_name = text_printable(before->kernel);
	char *new_name = text_printable(after ? after->kernel : "");

	strbuf_addf(out, "%s, in %s per %s", name, before->unit, before->stepped ? "call" : "pass");
	if (after)
		strbuf_addf(out, "\nold: %s\nnew: %s\n\n", old_name, new_name);
	else
		strbuf_addf(out, ", on %s\n\n", old_name);
	free(old_name);
	free(new_name);
}

static void print(const struct session *session, bool both, struct progress *progress)
{
	const struct breakdown *before = &session->difference.before;
	const struct breakdown *after = both ? &session->difference.after : NULL;
	const struct format *format = formats;
	struct strbuf notes = { 0 };
	struct strbuf out = { 0 };

	while (strcmp(format->name, format_name) != 0)
		format++;
	if (format->for_people)
		add_heading(session->cases.items[0], before, after, &out);
	format->render(before, after, &out);
	render_notes(before, after, format->for_people ? &out : &notes);
	strbuf_rtrim(&notes);
	if (notes.length)
		progress_note(progress, "%s", notes.data + 1);
	progress_clear(progress);
	fputs(strbuf_text(&out), stdout);
	strbuf_free(&notes);
	strbuf_free(&out);
}

static int explain(struct session *session, bool both, struct progress *progress, struct error *err)
{
	const struct explain_request request = {
		.case_name = session->cases.items[0],
		.event_sets = &session->event_sets,
		.sample = sample,
		.lines = !strcmp(format_name, "lines"),
	};
	struct difference *difference = &session->difference;
	const struct testbed *testbeds = session->testbeds;

	if (both ? explain_difference(&testbeds[0], &testbeds[1], &request, difference, err) :
		   explain_profile(&testbeds[0], &request, &difference->before, err))
		return -1;
	print(session, both, progress);
	return results_dir ? difference_save(difference, request.case_name, results_dir, err) : 0;
}

static int run(const struct strvec *operands, struct progress *progress, struct error *err)
{
	struct session session = { 0 };
	bool both = operands->count == 2;
	bool failed;

	if (results_dir && !both)
		return error_set(err, "--results keeps a difference, so it needs two kernels");
	failed = config_load(&session.config, config_path, err) || choose_case(&session, err) ||
		 open_testbeds(&session, operands, progress, err) ||
		 explain(&session, both, progress, err);
	difference_free(&session.difference);
	testbed_close(&session.testbeds[0]);
	testbed_close(&session.testbeds[1]);
	strvec_free(&session.cases);
	strvec_free(&selection.globs);
	dict_free(&session.event_sets);
	config_free(&session.config);
	return failed ? -1 : EXIT_DONE;
}

static const struct command explain_command = {
	.name = "explain",
	.summary = "show which kernel functions a case spends its cost in",
	.usage = "--case CASE [OPTION]... [OLD [NEW]]",
	.about = "Steps one steady-state call in the exact guest, and gives its instructions by\n"
		 "function, for one kernel or as the difference between two. A kernel is a name\n"
		 "from kernels.conf, an image, a build directory or apt:PACKAGE[:ARCH]. The\n"
		 "running kernel, which is the default, is sampled instead.",
	.options = options,
	.max_operands = 2,
	.run = run,
};
COMMAND(explain_command);
