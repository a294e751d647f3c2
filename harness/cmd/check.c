#include "common/env.h"
#include "common/text.h"
#include "harness/analysis/load.h"
#include "harness/bisect/bisect.h"
#include "harness/cmd/probing.h"
#include "harness/util/file.h"

#include <stdlib.h>

/* As "git bisect run" reads them. */
enum {
	CHECK_GOOD = 0,
	CHECK_BAD = 1,
	CHECK_SKIP = 125,
	CHECK_ABORT = 128,
};

#define KERNEL_REVISION 1

static struct {
	struct probing_args probing;
	const char *baseline;
	const char *results;
	bool faster;
} args = { .probing = PROBING_DEFAULTS, .results = DEFAULT_RESULTS };

static const struct option_spec options[] = {
	OPT("case", OPTION_LIST, &args.probing.selection.globs, "CASE", "the one case to measure"),
	OPT("baseline", OPTION_TEXT, &args.baseline, "OLD", "the good kernel"),
	OPT("faster", OPTION_FLAG, &args.faster, NULL,
	    "look for an improvement: exit 1 if it is faster"),
	OPT("results", OPTION_TEXT, &args.results, "DIR", "the store, if OLD is a name in it"),
	PROBING_OPTIONS(args.probing),
	{ 0 },
};

/* A configured name or a path comes before a name in the store. */
static bool load_stored_baseline(struct config *config, struct pool *pool)
{
	struct kernel_spec spec;
	struct error ignored;

	if (config_resolve(config, args.baseline, &spec, &ignored))
		return !pool_load(pool, args.results, args.baseline, &ignored);
	return !spec.name && spec.image && dir_exists(spec.image) &&
	       !pool_load(pool, args.results, spec.image, &ignored);
}

/* Stored results stand for the kernel that was measured, which is set in @identity. */
static int push_baseline(struct config *config, struct strvec *words, struct strbuf *identity,
			 struct error *err)
{
	struct pool pool = { 0 };
	int result = 0;

	if (!load_stored_baseline(config, &pool)) {
		strvec_push(words, args.baseline);
	} else if (dict_get(&pool.env, ENV_SOURCE)) {
		strvec_push(words, dict_get(&pool.env, ENV_SOURCE));
		strbuf_addstr(identity, dict_get_or(&pool.env, ENV_IDENTITY, ""));
	} else {
		result = error_set(
			err,
			"the results of %s name no image to boot; give the kernel's image as --baseline",
			args.baseline);
	}
	pool_free(&pool);
	return result;
}

static int open_baseline(struct probing *probing, struct probe *probe, const char *kernel,
			 struct error *err)
{
	const struct testbed *baseline = NULL;
	struct strbuf identity = { 0 };
	struct strvec words = { 0 };

	if (push_baseline(&probing->config, &words, &identity, err))
		return -1;
	strvec_push(&words, kernel);
	if (!revisions_from_list(&probing->revisions, &probing->config, &words, err))
		baseline = probe_testbed(probe, GOOD_REVISION, err);
	if (baseline && identity.length &&
	    !text_equal(identity.data, dict_get(&baseline->kernel.env, ENV_IDENTITY))) {
		error_set(err,
			  "%s no longer holds the kernel stored as %s; give a copy of its image",
			  words.items[0], args.baseline);
		baseline = NULL;
	}
	strbuf_free(&identity);
	strvec_free(&words);
	return baseline ? 0 : -1;
}

static int print_verdict(const struct probe *probe, const struct change *change)
{
	struct strbuf text = { 0 };

	bisect_format_change(probe, change, &text);
	progress_clear(probe->progress);
	printf("%s: %s: %s\n", verdict_name(change->verdict), probe->case_name, text.data);
	strbuf_free(&text);
	if (change->verdict == VERDICT_INCONCLUSIVE)
		return CHECK_SKIP;
	return change->verdict == (args.faster ? VERDICT_FASTER : VERDICT_SLOWER) ? CHECK_BAD :
										    CHECK_GOOD;
}

static int judge(struct probe *probe, struct evidence *evidence, struct error *err)
{
	struct question question = { GOOD_REVISION, KERNEL_REVISION, .effort = EFFORT_SETTLE };
	struct change change;

	if (evidence_visit(evidence, GOOD_REVISION, err) ||
	    evidence_skipped(evidence, GOOD_REVISION))
		return error_wrap(err, "cannot measure the baseline");
	if (evidence_visit(evidence, KERNEL_REVISION, err))
		return -1;
	if (evidence_skipped(evidence, KERNEL_REVISION)) {
		progress_note(probe->progress, "skipping: %s", err->text);
		return CHECK_SKIP;
	}
	question.threshold_pct = verdict_threshold_pct(&probe->criteria);
	if (evidence_compare(evidence, &question, &change, err))
		return -1;
	return print_verdict(probe, &change);
}

static int check(struct probing *probing, struct probe *probe, const char *kernel,
		 struct error *err)
{
	struct evidence evidence = { &probe_ops, probe, &probe->criteria,
				     (size_t)args.probing.max_runs };
	char *reuse_dir;
	int status = -1;

	if (probing->cases.count != 1)
		return error_set(err, "--case selects %zu cases; give one in full",
				 probing->cases.count);
	/* Each step of a git bisect is a new process, and need not boot the baseline again. */
	reuse_dir = dir_cache("checks", err);
	probe->reuse_dir = reuse_dir;
	probe->case_name = probing->cases.items[0];
	evidence_open(&evidence, 2);
	if (reuse_dir && !open_baseline(probing, probe, kernel, err))
		status = judge(probe, &evidence, err);
	evidence_free(&evidence);
	free(reuse_dir);
	return status;
}

static int cmd_check(const struct strvec *operands, struct progress *progress, struct error *err)
{
	struct probing probing = { 0 };
	struct probe probe;
	int status = -1;

	if (!args.baseline || !args.probing.selection.globs.count)
		return error_set(err, "check needs --case CASE and --baseline OLD");
	if (!probing_open(&probing, &args.probing, &probe, progress, err))
		status = check(&probing, &probe, operands->items[0], err);
	probe_close(&probe, false);
	probing_free(&probing);
	return status;
}

static const struct command check_command = {
	.name = "check",
	.summary = "judge one kernel against a baseline, for git bisect run",
	.usage = "[OPTION]... --case CASE --baseline OLD KERNEL",
	.about = "Exits 1 if KERNEL is slower than OLD and 0 if it is not. It exits 125, which\n"
		 "makes git skip, if KERNEL does not build or boot or the runs do not decide,\n"
		 "and 128, which makes git stop, on any other error. With git:.@HEAD as KERNEL,\n"
		 "perfcost builds the commit that git has checked out.",
	.options = options,
	.min_operands = 1,
	.max_operands = 1,
	.error_status = CHECK_ABORT,
	.run = cmd_check,
};
COMMAND(check_command);
