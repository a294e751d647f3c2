#include "harness/analysis/latest.h"
#include "harness/analysis/load.h"
#include "harness/cmd/shared.h"
#include "harness/compare/outcome.h"
#include "harness/config/config.h"

#include <string.h>

static struct {
	const char *results;
	struct strvec globs;
	double threshold_pct;
	const char *format;
	bool all;
	bool latest;
	const char *config;
	struct strvec only;
} args = { .results = DEFAULT_RESULTS, .threshold_pct = THRESHOLD_DEFAULT, .format = "table" };

static const struct option_spec options[] = {
	OPT_RESULTS(&args.results),
	OPT_LIST("case", &args.globs, "GLOB", "only the cases that match"),
	OPT_THRESHOLD(&args.threshold_pct),
	OPT_CHOICE("format", &args.format, "table|csv|markdown|json",
		   "how to write it (default: table)"),
	OPT_FLAG("all", &args.all, "show every case in the table"),
	OPT_FLAG("latest", &args.latest, "compare the kernels measured last"),
	OPT_CONFIG(&args.config),
	OPT_LIST("only", &args.only, "NAME", "with --latest: just this kernel"),
	{ 0 },
};

static int compare_pools(const struct pool *old, const struct pool *new, struct error *err)
{
	const struct compare_format *format = compare_format_find(args.format);
	struct outcome outcome = { { old, new, &args.globs, args.threshold_pct }, args.all };
	struct strbuf text = { 0 };
	int status;

	outcome_gather(&outcome);
	status = outcome_check(&outcome, err);
	/* A script still gets each case's verdict, where a person needs only the reason. */
	if (!status || (!format->prose && outcome.comparison.count))
		format->write(&outcome, &text);
	fputs(strbuf_text(&text), stdout);
	if (outcome.comparison.verdicts[VERDICT_SLOWER])
		status = EXIT_REGRESSION;
	strbuf_free(&text);
	outcome_free(&outcome);
	return status;
}

static void note_builds(const struct pool *pool, const struct pool *other,
			struct progress *progress)
{
	if (pool->builds > 1 && !strcmp(pool->label, pool->name) &&
	    (strcmp(other->name, pool->name) || !strcmp(other->label, pool->label)))
		progress_note(
			progress,
			"%s has %zu builds or set-ups: this is the last, and %s~1 the one before",
			pool->name, pool->builds, pool->name);
}

static int compare_named(char *const *words, struct progress *progress, struct error *err)
{
	struct pool old = { 0 };
	struct pool new = { 0 };
	int status = -1;

	if (!pool_load(&old, args.results, words[0], err) &&
	    !pool_load(&new, args.results, words[1], err)) {
		if (strcmp(old.name, new.name))
			note_builds(&old, &new, progress);
		note_builds(&new, &old, progress);
		status = compare_pools(&old, &new, err);
	}
	pool_free(&old);
	pool_free(&new);
	return status;
}

/* A line for people, which must not land in a script's input. */
static struct progress remarks(void)
{
	return (struct progress){ compare_format_find(args.format)->prose ? stdout : stderr };
}

static int compare_each(const struct latest *latest, const struct strvec *names, struct error *err)
{
	bool prose = compare_format_find(args.format)->prose;
	struct progress out = remarks();
	int worst = EXIT_DONE;
	size_t compared = 0;

	for (size_t i = 0; i < names->count && worst >= 0; i++) {
		struct pool old = { 0 };
		struct pool new = { 0 };
		int status = latest_pair(latest, names->items[i], &old, &new, err);

		if (!status && old.name) {
			if (compared++ && prose)
				putchar('\n');
			if (compared > 1 && !prose)
				status = error_set(
					err,
					"--format %s holds one comparison; choose a kernel with --only",
					args.format);
			else
				status = compare_pools(&old, &new, err);
		}
		worst = status < 0 ? status : MAX(worst, status);
		pool_free(&old);
		pool_free(&new);
	}
	if (!compared && worst >= 0)
		progress_note(&out,
			      "Nothing to compare %s with yet: measure another kernel or build.",
			      names->count == 1 ? names->items[0] : "these kernels");
	return worst;
}

static int compare_chosen(const struct config *config, const struct builds *builds,
			  struct error *err)
{
	struct strvec configured = { 0 };
	struct latest latest = { builds, &configured, config->baseline, &args.globs };
	struct progress out = remarks();
	struct strvec names = { 0 };
	int status = EXIT_DONE;

	for (size_t i = 0; i < config->kernel_count; i++)
		strvec_push(&configured, config->kernels[i].name);
	latest_names(&latest, &names);
	if (args.only.count || names.count)
		status = compare_each(&latest, args.only.count ? &args.only : &names, err);
	else
		progress_note(&out, "Nothing to compare yet: %s has no runs.", args.results);
	strvec_free(&names);
	strvec_free(&configured);
	return status;
}

static int compare_latest(struct progress *progress, struct error *err)
{
	struct strvec warnings = { 0 };
	struct builds builds = { 0 };
	struct config config = { 0 };
	int status = -1;

	if (!config_load(&config, args.config, err) &&
	    !builds_list_store(&builds, args.results, &warnings, err)) {
		for (size_t i = 0; i < warnings.count; i++)
			progress_note(progress, "warning: left out a run: %s", warnings.items[i]);
		status = compare_chosen(&config, &builds, err);
	}
	builds_free(&builds);
	strvec_free(&warnings);
	config_free(&config);
	return status;
}

static int cmd_compare(const struct strvec *operands, struct progress *progress, struct error *err)
{
	if (args.latest && operands->count)
		return error_set(err,
				 "--latest chooses the kernels itself; drop it, or OLD and NEW");
	if (args.latest)
		return compare_latest(progress, err);
	if (args.config || args.only.count)
		return error_set(err, "--config and --only go with --latest");
	if (operands->count != 2)
		return error_set(err, "too few arguments; give OLD and NEW, or --latest");
	return compare_named(operands->items, progress, err);
}

static const struct command compare_command = {
	.name = "compare",
	.summary = "say whether a kernel got slower",
	.usage = "[OPTION]... OLD NEW\n[OPTION]... --latest",
	.about = "OLD and NEW are kernel names in the store, or the path of a kernel's folder, a\n"
		 "run or a CSV file. NAME~1 is the build measured before the last under that\n"
		 "name. --latest compares with the configured baseline, or else with the\n"
		 "previous kernel. The exit status is 1 if a case is slower or has begun to\n"
		 "fail.",
	.options = options,
	.max_operands = 2,
	.run = cmd_compare,
};
COMMAND(compare_command);
