#include "harness/bisect/probe.h"

#include "common/env.h"
#include "common/io.h"
#include "common/text.h"
#include "harness/analysis/comparison.h"
#include "harness/kernels/git.h"
#include "harness/util/hash.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/*
 * The notes, by key:
 *   "unbuilt ID"    why that commit does not build
 *   "run IMAGE N"   the value of that run, or SKIP_MARK and why there is none
 *   "env KEY"       the good end's environment
 *   "unit", "exact", "slack"   what the runs so far say of the case
 */
#define SKIP_MARK "!"

struct tried {
	struct testbed testbed;
	bool ready;
	char *title;
	char *name; /* for a commit */
	struct hash image; /* of all that decides its level */
	char *skip_reason;
};

static const char *recall(const struct probe *probe, const char *key)
{
	return dict_get(&probe->notebook.notes, key);
}

const char *probe_unit(const struct probe *probe)
{
	return dict_get_or(&probe->notebook.notes, "unit", "");
}

const char *probe_env(const struct probe *probe, const char *key)
{
	char *note_key = xasprintf("env %s", key);
	const char *value = recall(probe, note_key);

	free(note_key);
	return value;
}

const char *probe_skip_reason(const struct probe *probe, size_t revision)
{
	return probe->tried && probe->tried[revision] ? probe->tried[revision]->skip_reason : NULL;
}

static struct tried *find_tried(struct probe *probe, size_t revision)
{
	const struct revisions *revisions = probe->revisions;
	struct tried *tried;

	if (!probe->tried)
		probe->tried = xcalloc(revisions->history.count, sizeof(struct tried *));
	if (probe->tried[revision])
		return probe->tried[revision];
	tried = xcalloc(1, sizeof(*tried));
	tried->testbed.spec = revisions_spec(revisions, revision);
	tried->testbed.cpu = probe->cpu;
	tried->testbed.tune = probe->tune;
	tried->testbed.progress = probe->progress;
	tried->title = revisions_title(revisions, revision);
	if (!revisions->listed) {
		tried->name = xstrndup(revisions->ids.items[revision], GIT_SHORT_ID);
		tried->testbed.spec.name = tried->name;
	}
	*ARRAY_PUSH(probe->order, probe->tried_count) = revision;
	probe->tried[revision] = tried;
	return tried;
}

static const char *target_name(const struct testbed *testbed)
{
	return testbed->host ? testbed->host->name : testbed->target->name;
}

static int check_comparable(const struct tried *good, const struct tried *tried, struct error *err)
{
	const struct testbed *a = &good->testbed;
	const struct testbed *b = &tried->testbed;

	if (a->kernel.arch != b->kernel.arch)
		return error_set(err,
				 "%s is for %s and %s for %s; give kernels of one architecture",
				 good->title, arch_name(a->kernel.arch), tried->title,
				 arch_name(b->kernel.arch));
	if (strcmp(target_name(a), target_name(b)))
		return error_set(err, "%s runs on %s and %s on %s; choose one with --target",
				 good->title, target_name(a), tried->title, target_name(b));
	return 0;
}

const struct testbed *probe_testbed(struct probe *probe, size_t revision, struct error *err)
{
	struct tried *tried = find_tried(probe, revision);
	const struct tried *good = probe->tried[GOOD_REVISION];
	struct testbed *testbed = &tried->testbed;
	char *conditions;

	if (tried->ready)
		return testbed;
	testbed_close(testbed);
	if (testbed_open(testbed, probe->config, err) ||
	    (good && good->ready && check_comparable(good, tried, err)))
		return NULL;
	conditions =
		xasprintf("%s\n%s\n%s", dict_get(&testbed->kernel.env, ENV_IDENTITY),
			  target_name(testbed), testbed->spec.append ? testbed->spec.append : "");
	tried->image = hash_text(conditions);
	tried->ready = true;
	free(conditions);
	return testbed;
}

int probe_survey(struct probe *probe, size_t revision, const struct strvec *cases,
		 struct pool *pool, struct error *err)
{
	const struct testbed *testbed = probe_testbed(probe, revision, err);
	struct workload workload = probe->workload;
	struct run run = { 0 };
	bool reused = false;
	int result;

	if (!testbed)
		return -1;
	workload.cases = cases;
	result = testbed_measure(testbed, &workload,
				 testbed->target->exact ? probe->reuse_dir : NULL, &run, &reused,
				 err);
	probe->boots += !reused;
	if (!result) {
		run_sort(&run);
		pool_add(pool, &run);
	}
	run_free(&run);
	return result;
}

static bool is_end(const struct probe *probe, size_t revision)
{
	return revision == GOOD_REVISION || revision == revisions_bad(probe->revisions);
}

/*
 * Notes under @key why a revision has to be skipped, and fails. An end is never noted as
 * skipped, since the user has to mend that and try again.
 */
static int note_skip(struct probe *probe, size_t revision, const char *key, struct error *err)
{
	struct tried *tried = probe->tried[revision];
	size_t length = strcspn(err->text, "\n");
	char *note;

	if (err->kind != ERROR_BAD_KERNEL || is_end(probe, revision))
		return -1;
	progress_note(probe->progress, "skipping %s: %s", tried->title, err->text);
	tried->skip_reason = xstrndup(err->text, length - (length && err->text[length - 1] == ':'));
	note = xasprintf(SKIP_MARK "%s", tried->skip_reason);
	/* A listed file may be replaced before the next attempt, and is quick to look at again. */
	if (key)
		notebook_write(&probe->notebook, key, note, err);
	free(note);
	return -1;
}

static int recall_skip(struct tried *tried, const char *note, struct error *err)
{
	tried->skip_reason = xstrdup(note + strlen(SKIP_MARK));
	return error_as(err, ERROR_BAD_KERNEL, "%s", tried->skip_reason);
}

static size_t find_twin(struct probe *probe, size_t revision)
{
	struct tried *tried = probe->tried[revision];

	for (size_t i = 0; probe->order[i] != revision; i++) {
		const struct tried *other = probe->tried[probe->order[i]];

		if (!other->ready || strcmp(other->image.hex, tried->image.hex))
			continue;
		progress_note(probe->progress, "%s: the same image as %s", tried->title,
			      other->name ? other->name : other->title);
		if (other->skip_reason)
			tried->skip_reason = xstrdup(other->skip_reason);
		return probe->order[i];
	}
	return revision;
}

static int prepare(void *context, size_t revision, size_t *twin, struct error *err)
{
	struct probe *probe = context;
	struct tried *tried = find_tried(probe, revision);
	char *key = tried->name ? xasprintf("unbuilt %s", tried->testbed.spec.rev) : NULL;
	int result = 0;

	if (key && recall(probe, key))
		result = recall_skip(tried, recall(probe, key), err);
	else if (!probe_testbed(probe, revision, err))
		result = note_skip(probe, revision, key, err);
	else
		*twin = find_twin(probe, revision);
	free(key);
	return result;
}

/* These notes reach the file with the next one that is written. */
static void note_conditions(struct probe *probe, size_t revision, const struct pool *pool,
			    const struct series *series)
{
	struct criteria criteria = comparison_criteria(series, series, THRESHOLD_DEFAULT);
	struct dict *notes = &probe->notebook.notes;

	dict_set(notes, "unit", series->unit);
	dict_setf(notes, "exact", "%d", criteria.exact);
	dict_setf(notes, "slack", "%.17g", fmax(criteria.slack, probe->criteria.slack));
	for (size_t i = 0; revision == GOOD_REVISION && i < pool->env.count; i++) {
		char *key = xasprintf("env %s", pool->env.entries[i].key);
		char *value = text_printable(pool->env.entries[i].value);

		dict_set(notes, key, value);
		free(value);
		free(key);
	}
}

static int make_run(struct probe *probe, size_t revision, const char *key, struct error *err)
{
	struct strvec cases = { 0 };
	const struct series *series;
	struct pool pool = { 0 };
	int result;

	strvec_push(&cases, probe->case_name);
	result = probe_survey(probe, revision, &cases, &pool, err);
	series = pool_find(&pool, probe->case_name);
	if (!result && series_measured(series)) {
		char *value = xasprintf("%.17g", series->values[0]);

		note_conditions(probe, revision, &pool, series);
		result = notebook_write(&probe->notebook, key, value, err);
		free(value);
	} else if (!result) {
		result = error_as(err, ERROR_BAD_KERNEL, "%s %s: %s", probe->case_name,
				  series && series->status == STATUS_FAILED ? "failed" :
									      "was skipped",
				  series && series->note ? series->note : "no reason was given");
	}
	pool_free(&pool);
	strvec_free(&cases);
	return result;
}

static int read_run(struct probe *probe, size_t revision, const char *note, double *value,
		    struct error *err)
{
	if (text_after(note, SKIP_MARK))
		return recall_skip(probe->tried[revision], note, err);
	*value = strtod(note, NULL);
	probe->criteria.exact = text_equal(recall(probe, "exact"), "1");
	probe->criteria.share = unit_is_share(probe_unit(probe));
	probe->criteria.slack = strtod(dict_get_or(&probe->notebook.notes, "slack", "0"), NULL);
	return 0;
}

static int measure(void *context, size_t revision, size_t run, double *value, struct error *err)
{
	struct probe *probe = context;
	struct tried *tried = probe->tried[revision];
	char *key = xasprintf("run %.16s %zu", tried->image.hex, run);
	bool recalled = recall(probe, key);
	int result = recalled ? 0 : make_run(probe, revision, key, err);

	/* A kernel that has run before is not at fault, so the bisect stops and can resume. */
	if (result && run && err->kind == ERROR_BAD_KERNEL)
		error_set(err, "run %zu of %s failed: %.3500s", run + 1, tried->title, err->text);
	if (result)
		note_skip(probe, revision, key, err);
	else
		result = read_run(probe, revision, recall(probe, key), value, err);
	if (!result && !run)
		progress_note(probe->progress, "%s: %.6g %s%s", tried->title, *value,
			      probe_unit(probe), recalled ? " (measured before)" : "");
	free(key);
	return result;
}

static void narrowed(void *context, size_t suspects)
{
	struct probe *probe = context;
	size_t left = (size_t)ceil(log2((double)suspects));
	struct strbuf line = { 0 };
	double now = io_now_seconds();

	if (probe->steps && probe->boots > probe->step_boots) {
		probe->timed_steps++;
		probe->timed_seconds += now - probe->step_started;
	}
	probe->step_started = now;
	probe->step_boots = probe->boots;
	strbuf_addf(&line, "step %zu of about %zu", probe->steps + 1, probe->steps + left);
	probe->steps++;
	if (probe->timed_steps)
		strbuf_addf(&line, ", %s left",
			    progress_duration(probe->timed_seconds / (double)probe->timed_steps *
					      (double)left));
	progress_note(probe->progress, "%s: %zu suspects", line.data, suspects);
	progress_context(probe->progress, "%s", line.data);
	strbuf_free(&line);
}

const struct evidence_ops probe_ops = { prepare, measure, narrowed };

void probe_close(struct probe *probe, bool keep_notebook)
{
	for (size_t i = 0; i < probe->tried_count; i++) {
		struct tried *tried = probe->tried[probe->order[i]];

		testbed_close(&tried->testbed);
		free(tried->title);
		free(tried->name);
		free(tried->skip_reason);
		free(tried);
	}
	free(probe->tried);
	free(probe->order);
	notebook_close(&probe->notebook, keep_notebook);
}
