#include "common/text.h"
#include "harness/cmd/selection.h"
#include "harness/cmd/shared.h"
#include "harness/store/read.h"
#include "harness/sweep/summary.h"
#include "harness/sweep/sweep.h"
#include "harness/util/file.h"

#include <stdlib.h>
#include <string.h>

static struct {
	struct kernel_choice choice;
	struct strvec only;
	const char *name;
	struct selection selection;
	struct sweep_request request;
} args = {
	.choice = KERNEL_CHOICE_INIT,
	.request = { .results_dir = DEFAULT_RESULTS, .runs = 1, .jobs = 1 },
};

static const struct option_spec options[] = {
	OPT_KERNEL(&args.choice),
	OPT_LIST("only", &args.only, "NAME", "just this configured kernel"),
	OPT_TEXT("name", &args.name, "NAME", "store the kernel under this name"),
	OPT_RESULTS(&args.request.results_dir),
	KERNEL_OPTIONS(&args.choice),
	SELECTION_OPTIONS(args.selection),
	OPT_INT("runs", &args.request.runs, "visit each kernel N times, taking turns", 1,
		SWEEP_RUNS_MAX),
	OPT_INT("rounds", &args.request.workload.rounds,
		"processes per case in a run (default: 5; exact: 1)", 1, 100),
	OPT_INT("samples", &args.request.workload.samples,
		"samples in a timed round (default: up to 1000)", 1, 100000),
	OPT_CHOICE("clock", &args.request.workload.clock, "ticks|cycles|ns",
		   "what times a window (default: ticks)"),
	OPT_FLAG("raw", &args.request.workload.raw, "keep every sample, in samples.csv"),
	OPT_FLAG("fresh", &args.request.fresh, "measure even if a stored run could be reused"),
	OPT_INT("jobs", &args.request.jobs, "boot N exact kernels side by side", 1, 1024, 'j'),
	{ 0 },
};

struct kernels {
	struct kernel_spec *specs;
	size_t count;
};

static int check_only(const struct config *config, struct error *err)
{
	for (size_t i = 0; i < args.only.count; i++) {
		struct suggestion guess = { .typed = args.only.items[i] };

		if (config_kernel(config, guess.typed))
			continue;
		for (size_t k = 0; k < config->kernel_count; k++)
			suggestion_offer(&guess, config->kernels[k].name);
		if (guess.best[0])
			return error_set(
				err, "--only: no kernel \"%s\" is configured; did you mean \"%s\"?",
				guess.typed, guess.best);
		return error_set(
			err, "--only: no kernel \"%s\" is configured; add a section for it to %s",
			guess.typed, args.choice.config ? args.choice.config : DEFAULT_CONFIG);
	}
	return 0;
}

static void apply_overrides(struct config *config, struct kernel_spec *spec)
{
	if (args.name)
		spec->name = args.name;
	choice_apply(&args.choice, config, spec);
	/* The running kernel of a lab host must not be filed with this machine's. */
	if (!args.name && args.choice.spec.target && !kernel_spec_has_source(spec) &&
	    config_host(config, args.choice.spec.target))
		spec->name = args.choice.spec.target;
}

static int choose_kernels(struct config *config, struct kernels *kernels, struct error *err)
{
	if (args.choice.kernel && args.only.count)
		return error_set(err,
				 "--kernel and --only each choose the kernels; give one of them");
	if (check_only(config, err))
		return -1;
	if (args.choice.kernel && config_resolve(config, args.choice.kernel,
						 ARRAY_PUSH(kernels->specs, kernels->count), err))
		return -1;
	for (size_t i = 0; !args.choice.kernel && i < config->kernel_count; i++) {
		if (!args.only.count || strvec_has(&args.only, config->kernels[i].name))
			*ARRAY_PUSH(kernels->specs, kernels->count) = config->kernels[i];
	}
	if (args.name && kernels->count > 1)
		return error_set(
			err,
			"--name is for one kernel, and %zu are configured; choose one with --only or --kernel",
			kernels->count);
	if (args.name && (!*args.name || strlen(args.name) > SWEEP_NAME_MAX))
		return error_set(err, "--name takes 1 to %d bytes", SWEEP_NAME_MAX);
	for (size_t i = 0; i < kernels->count; i++)
		apply_overrides(config, &kernels->specs[i]);
	return 0;
}

static int read_back(const struct swept *outcome, struct pool *pool, struct error *err)
{
	int result = 0;

	for (unsigned int i = 0; i < outcome->runs && !result; i++) {
		char *path = path_join(outcome->folder, outcome->run_ids[i]);
		struct run run = { 0 };

		result = store_read_run(path, &run, err);
		if (!result && pool_accepts(pool, &run))
			pool_add(pool, &run);
		run_free(&run);
		free(path);
	}
	return result;
}

static bool all_failed(const struct pool *pool)
{
	bool any_failed = false;

	for (size_t i = 0; i < pool->count; i++) {
		if (pool->series[i].count)
			return false;
		any_failed |= pool->series[i].status == STATUS_FAILED;
	}
	return any_failed;
}

/* Kernels on one target have the same caveats, which are then said once. */
static void note_caveats(const struct pool *pools, size_t count, struct progress *progress)
{
	struct strvec said = { 0 };

	for (size_t i = 0; i < count; i++) {
		struct strvec lines = { 0 };

		summary_caveats(&pools[i], &lines);
		for (size_t k = 0; k < lines.count; k++) {
			if (!text_after(lines.items[k], "failed") &&
			    strvec_has(&said, lines.items[k]))
				continue;
			progress_note(progress, "%s: %s", pools[i].name, lines.items[k]);
			strvec_push(&said, lines.items[k]);
		}
		strvec_free(&lines);
	}
	strvec_free(&said);
}

static int summarize(const struct swept *outcomes, size_t count, struct progress *progress,
		     struct error *err)
{
	struct pool *pools = xcalloc(count, sizeof(*pools));
	struct strbuf text = { 0 };
	size_t measured = 0;
	int status = EXIT_DONE;

	for (size_t i = 0; i < count && status >= 0; i++) {
		if (outcomes[i].runs && read_back(&outcomes[i], &pools[measured++], err))
			status = -1;
		else if (outcomes[i].failed || all_failed(&pools[measured - 1]))
			status = EXIT_ERROR;
	}
	if (status >= 0 && measured) {
		progress_clear(progress);
		note_caveats(pools, measured, progress);
		summary_format(pools, measured, &text);
		if (measured == 1 && pools[0].runs.count == 1)
			strbuf_addf(&text, "Results: %s/results.csv\n", pools[0].runs.items[0]);
		else
			strbuf_addf(&text, "\nResults: %s\n", args.request.results_dir);
		summary_advice(pools, measured, &text);
		fputs(text.data, stdout);
	}
	for (size_t i = 0; i < measured; i++)
		pool_free(&pools[i]);
	free(pools);
	strbuf_free(&text);
	return status;
}

static int sweep_and_summarize(const struct sweep_request *request, struct error *err)
{
	struct swept *outcomes = xcalloc(request->kernel_count, sizeof(*outcomes));
	int status = sweep_run(request, outcomes, err);

	if (!status)
		status = summarize(outcomes, request->kernel_count, request->progress, err);
	free(outcomes);
	return status;
}

static int cmd_run(const struct strvec *operands, struct progress *progress, struct error *err)
{
	struct sweep_request request = args.request;
	struct kernels kernels = { 0 };
	struct config config = { 0 };
	struct dict event_sets = { 0 };
	struct strvec cases = { 0 };
	int status = -1;

	if (!config_load(&config, args.choice.config, err) &&
	    !choose_kernels(&config, &kernels, err) &&
	    !select_event_sets(&args.selection, &config, &event_sets, err) &&
	    !select_cases(&args.selection, &event_sets, &cases, err)) {
		request.config = &config;
		request.cpu = args.choice.cpu;
		request.tune = args.choice.tune;
		request.kernels = kernels.specs;
		request.kernel_count = kernels.count;
		request.workload.cases = &cases;
		request.workload.event_sets = &event_sets;
		request.workload.quick = args.selection.quick;
		request.progress = progress;
		status = sweep_and_summarize(&request, err);
	}
	strvec_free(&cases);
	dict_free(&event_sets);
	free(kernels.specs);
	config_free(&config);
	return status;
}

static const struct command run_command = {
	.name = "run",
	.summary = "measure kernels and store the results",
	.usage = "[OPTION]...",
	.about = "Measures each kernel in kernels.conf, or the running kernel if there is no such\n"
		 "file. --kernel measures one build instead: it boots under QEMU, which counts\n"
		 "instructions exactly and needs no root, KVM or PMU.",
	.options = options,
	.run = cmd_run,
};
COMMAND(run_command);
