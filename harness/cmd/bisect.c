#include "common/text.h"
#include "harness/bisect/output.h"
#include "harness/cmd/probing.h"
#include "harness/kernels/git.h"

#include <stdlib.h>

static struct {
	struct probing_args probing;
	const char *good;
	const char *bad;
	const char *format;
	bool no_explain;
} args = { .probing = PROBING_DEFAULTS };

static const struct option_spec options[] = {
	OPT("case", OPTION_LIST, &args.probing.selection.globs, "CASE",
	    "the case; of several, the one that rose most"),
	OPT("git", OPTION_TEXT, &args.probing.choice.spec.git, "DIR", "the kernel's repository"),
	OPT("good", OPTION_TEXT, &args.good, "REV", "the older end"),
	OPT("bad", OPTION_TEXT, &args.bad, "REV", "the newer end"),
	PROBING_OPTIONS(args.probing),
	OPT("quick", OPTION_FLAG, &args.probing.selection.quick, NULL,
	    "choose among fewer cases, and take fewer rounds"),
	OPT("no-explain", OPTION_FLAG, &args.no_explain, NULL, "leave out the functions"),
	OPT("format", OPTION_CHOICE, &args.format, "table|json",
	    "a report for a mail (the default), or JSON"),
	{ 0 },
};

static int check_usage(const struct strvec *operands, struct error *err)
{
	const char *git = args.probing.choice.spec.git;

	if ((git || args.good || args.bad) && operands->count)
		return error_set(err, "give either a git range or a list of kernels, not both");
	if ((git || args.good || args.bad) && !(git && args.good && args.bad))
		return error_set(err, "a git range needs --git DIR, --good REV and --bad REV");
	if (!git && operands->count < 2)
		return error_set(err, "give --git DIR --good REV --bad REV, "
				      "or at least two kernels, oldest first");
	return 0;
}

/* Adds @value as one shell word, after @option unless that is NULL. A NULL value adds nothing. */
static void add_word(struct strvec *command, const char *option, const char *value)
{
	struct strbuf word = { 0 };

	if (!value)
		return;
	if (option)
		strbuf_addf(&word, "--%s ", option);
	strbuf_add_shell(&word, value);
	strvec_push(command, word.data);
	strbuf_free(&word);
}

static void add_ends(struct strvec *command, const struct revisions *revisions)
{
	const struct strvec *ids = &revisions->ids;

	for (size_t i = 0; revisions->listed && i < ids->count; i++)
		add_word(command, NULL, ids->items[i]);
	if (revisions->listed)
		return;
	add_word(command, "git", args.probing.choice.spec.git);
	strvec_pushf(command, "--good %.*s", GIT_SHORT_ID, ids->items[GOOD_REVISION]);
	strvec_pushf(command, "--bad %.*s", GIT_SHORT_ID, ids->items[revisions_bad(revisions)]);
}

/* Names the case that was chosen, and commits instead of branches, which move. */
static void describe_command(const struct bisect *bisect, struct strvec *command)
{
	const struct probing_args *given = &args.probing;

	strvec_push(command, "perfcost bisect");
	add_word(command, "case", bisect->case_name);
	for (size_t i = 0; i < given->selection.specs.count; i++)
		add_word(command, "events", given->selection.specs.items[i]);
	add_word(command, "config", given->choice.config);
	add_word(command, "target", given->choice.spec.target);
	add_word(command, "append", given->choice.spec.append);
	add_word(command, "pmu", given->choice.spec.pmu);
	add_word(command, "kconfig", given->choice.spec.kconfig);
	add_word(command, "make-args", given->choice.spec.make_args);
	add_word(command, "arch", given->choice.spec.arch);
	if (given->threshold_pct >= 0)
		strvec_pushf(command, "--threshold %g", given->threshold_pct);
	if (given->max_runs != MAX_RUNS_DEFAULT)
		strvec_pushf(command, "--max-runs %d", given->max_runs);
	if (given->choice.cpu >= 0)
		strvec_pushf(command, "--cpu %d", given->choice.cpu);
	if (given->choice.tune)
		strvec_push(command, "--tune");
	if (given->selection.quick)
		strvec_push(command, "--quick");
	add_ends(command, bisect->probe.revisions);
}

static void print_result(struct bisect *bisect, struct progress *progress)
{
	struct strvec command = { 0 };
	struct strbuf text = { 0 };

	describe_command(bisect, &command);
	if (text_equal(args.format, "json"))
		bisect_output_json(bisect, &command, &text);
	else
		bisect_output_mail(bisect, &command, &text);
	progress_clear(progress);
	/* A night's work is not thrown away for a report that nobody got. */
	if (fputs(strbuf_text(&text), stdout) < 0 || fflush(stdout))
		bisect->resumable = true;
	strbuf_free(&text);
	strvec_free(&command);
}

static int load_revisions(struct probing *probing, const struct strvec *operands,
			  struct progress *progress, struct error *err)
{
	if (operands->count)
		return revisions_from_list(&probing->revisions, &probing->config, operands, err);
	return revisions_from_git(&probing->revisions, args.good, args.bad, progress, err);
}

static int cmd_bisect(const struct strvec *operands, struct progress *progress, struct error *err)
{
	struct bisect bisect = { .max_runs = (size_t)args.probing.max_runs };
	struct probing probing = { 0 };
	int status = -1;

	if (!check_usage(operands, err) &&
	    !probing_open(&probing, &args.probing, &bisect.probe, progress, err) &&
	    !load_revisions(&probing, operands, progress, err) &&
	    !bisect_run(&bisect, &probing.cases, !args.no_explain, err)) {
		print_result(&bisect, progress);
		status = EXIT_DONE;
	} else if (err->kind == ERROR_INTERRUPTED && bisect.resumable) {
		progress_note(progress, "the same command resumes this bisect");
	}
	bisect_free(&bisect);
	probing_free(&probing);
	return status;
}

static const struct command bisect_command = {
	.name = "bisect",
	.summary = "name the commits that changed a cost, and their functions",
	.usage = "[OPTION]... --git DIR --good REV --bad REV\n"
		 "[OPTION]... KERNEL KERNEL...",
	.about = "Finds every step between two ends, among the commits of a git range or in a\n"
		 "list of kernels, oldest first. It builds in the cache and leaves your checkout\n"
		 "as it is. Without --case it takes the core case that rose most. After an\n"
		 "interruption, the same command resumes.",
	.options = options,
	.max_operands = -1,
	.run = cmd_bisect,
};
COMMAND(bisect_command);
