#include "common/text.h"
#include "harness/cmd/selection.h"
#include "harness/cmd/shared.h"
#include "harness/sweep/inputs.h"
#include "harness/sweep/summary.h"

#include <stdlib.h>
#include <string.h>

static struct {
	struct kernel_choice choice;
	const char *name;
	struct selection selection;
	struct sweep_request request;
} args = {
	.choice = KERNEL_CHOICE_INIT,
	.request = { .results_dir = DEFAULT_RESULTS, .runs = 1, .jobs = 1 },
};

static const struct option_spec options[] = {
	OPT_KERNEL(&args.choice),
	OPT_ONLY(&args.choice),
	OPT_TEXT("name", &args.name, "NAME", "store the kernel under this name"),
	OPT_RESULTS(&args.request.results_dir),
	KERNEL_OPTIONS(&args.choice),
	SELECTION_OPTIONS(args.selection),
	OPT_RUNS(&args.request.runs),
	OPT_INT("rounds", &args.request.workload.rounds,
		"processes per case in a run (default: 5; exact: 1)", 1, 100),
	OPT_INT("samples", &args.request.workload.samples,
		"samples in a timed round (default: up to 1000)", 1, 100000),
	OPT_CHOICE("clock", &args.request.workload.clock, "ticks|cycles|ns",
		   "what times a window (default: ticks)"),
	OPT_FLAG("raw", &args.request.workload.raw, "keep every sample, in samples.csv"),
	OPT_FLAG("fresh", &args.request.fresh, "measure even if a stored run could be reused"),
	OPT_JOBS(&args.request.jobs),
	{ 0 },
};

static int choose_kernels(struct config *config, struct kernel_list *kernels, struct error *err)
{
	if (choice_kernels(&args.choice, config, kernels, err))
		return -1;
	if (!args.name)
		return 0;
	if (kernels->count > 1)
		return error_set(
			err,
			"--name is for one kernel, and %zu are configured; choose one with --only or --kernel",
			kernels->count);
	if (!*args.name || strlen(args.name) > SWEEP_NAME_MAX)
		return error_set(err, "--name takes 1 to %d bytes", SWEEP_NAME_MAX);
	kernels->specs[0].name = args.name;
	return 0;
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
		if (outcomes[i].runs && swept_load(&outcomes[i], &pools[measured++], err))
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

static int cmd_run(const struct strvec *operands, struct progress *progress, struct error *err)
{
	CLEANUP(inputs_free) struct inputs inputs = { 0 };
	CLEANUP(kernel_list_free) struct kernel_list kernels = { 0 };
	CLEANUP(sweep_result_free) struct sweep_result result = { 0 };
	struct sweep_request request = args.request;

	if (inputs_load_sweep(&inputs, &args.choice, &args.selection, &request, err) ||
	    choose_kernels(&inputs.config, &kernels, err))
		return -1;
	request.kernels = kernels.specs;
	request.kernel_count = kernels.count;
	request.progress = progress;
	if (sweep_run(&request, &result, err))
		return -1;
	return summarize(result.items, result.count, progress, err);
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
