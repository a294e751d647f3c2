#include "harness/bisect/bisect.h"

#include "common/env.h"
#include "harness/bisect/worst.h"
#include "harness/util/hash.h"

#include <math.h>
#include <stdlib.h>

/* Each takes two boots, and a report with more is one that nobody reads. */
#define ACCOUNTS_MAX 8

void bisect_format_change(const struct probe *probe, const struct change *change,
			  struct strbuf *out)
{
	const char *percent = probe->criteria.share ? " points" : "%";
	int decimals = fabs(change->pct) < 1 ? 2 : 1;

	strbuf_addf(out, "%.*g -> %.*g %s (", probe->criteria.exact ? 10 : 6, change->old,
		    probe->criteria.exact ? 10 : 6, change->new, probe_unit(probe));
	if (probe->criteria.exact && !probe->criteria.share)
		strbuf_addf(out, "%+.10g, ", change->new - change->old);
	strbuf_addf(out, "%+.*f%s", decimals, change->pct, percent);
	if (change->high_pct > change->low_pct)
		strbuf_addf(out, ", between %+.*f and %+.*f", decimals, change->low_pct, decimals,
			    change->high_pct);
	strbuf_addch(out, ')');
}

static void add_file_hash(struct strbuf *key, const char *path)
{
	struct error ignored;
	struct hash hash;

	if (path && !hash_file(path, &hash, &ignored))
		strbuf_addf(key, "%s\n", hash.hex);
}

/*
 * The key has all that could move a figure but the image, which each note names. The threshold
 * and the budget are left out, so that a bisect can be resumed with others.
 */
static int open_notebook(struct probe *probe, const struct strvec *cases, struct error *err)
{
	const struct revisions *revisions = probe->revisions;
	const struct kernel_spec *common = &revisions->common;
	const struct kernel_spec good = revisions_spec(revisions, GOOD_REVISION);
	const struct kernel_spec bad = revisions_spec(revisions, revisions_bad(revisions));
	const struct dict *event_sets = probe->workload.event_sets;
	const char *const texts[] = { revisions->ids.items[GOOD_REVISION],
				      revisions->ids.items[revisions_bad(revisions)],
				      good.target,
				      good.append,
				      bad.append,
				      common->make_args,
				      common->arch,
				      probe->workload.clock };
	char *microbench = target_microbench(ARCH_HOST, err);
	struct strbuf key = { 0 };
	int result;

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		strbuf_addf(&key, "%s\n", texts[i] ? texts[i] : "");
	for (size_t i = 0; i < cases->count; i++)
		strbuf_addf(&key, "%s\n", cases->items[i]);
	for (size_t i = 0; event_sets && i < event_sets->count; i++)
		strbuf_addf(&key, "%s\n", event_sets->entries[i].value);
	strbuf_addf(&key, "%d %d %d\n", probe->cpu, probe->tune, probe->workload.quick);
	add_file_hash(&key, common->kconfig);
	add_file_hash(&key, microbench);
	result = microbench ? notebook_open(&probe->notebook, key.data, err) : -1;
	if (probe->notebook.notes.count)
		progress_note(probe->progress, "resuming an earlier bisect");
	free(microbench);
	strbuf_free(&key);
	return result;
}

/* A listed end may be rebuilt before the bisect resumes, so the note names both images. */
static char *recall_worst_case(struct probe *probe, const struct strvec *cases, struct error *err)
{
	const struct testbed *good = probe_testbed(probe, GOOD_REVISION, err);
	const struct testbed *bad =
		good ? probe_testbed(probe, revisions_bad(probe->revisions), err) : NULL;
	const char *known;
	char *name;
	char *key;

	if (!bad)
		return NULL;
	key = xasprintf("case %s %s", dict_get(&good->kernel.env, ENV_IDENTITY),
			dict_get(&bad->kernel.env, ENV_IDENTITY));
	known = dict_get(&probe->notebook.notes, key);
	name = known ? xstrdup(known) : worst_case(probe, cases, err);
	if (name && !known && notebook_write(&probe->notebook, key, name, err)) {
		free(name);
		name = NULL;
	}
	free(key);
	return name;
}

static int choose_case(struct bisect *bisect, const struct strvec *cases, struct error *err)
{
	bisect->case_name = cases->count == 1 ? xstrdup(cases->items[0]) :
						recall_worst_case(&bisect->probe, cases, err);
	bisect->probe.case_name = bisect->case_name;
	return bisect->case_name ? 0 : -1;
}

static int refuse(struct bisect *bisect, struct error *err)
{
	const struct criteria *criteria = &bisect->probe.criteria;
	const struct change *ends = &bisect->search.ends;
	struct strbuf change = { 0 };

	bisect_format_change(&bisect->probe, ends, &change);
	bisect->resumable = ends->verdict == VERDICT_INCONCLUSIVE && !criteria->exact;
	if (change_is_real(ends))
		error_set(err,
			  "the ends seemed to differ in %s, but further runs did not bear that out",
			  bisect->case_name);
	else if (bisect->resumable)
		error_set(
			err,
			"after %zu runs of each, it is not clear that the ends differ in %s:\n%s\n"
			"Give a larger --max-runs to go on from here, or use the exact target.",
			bisect->max_runs, bisect->case_name, change.data);
	else if (ends->verdict == VERDICT_INCONCLUSIVE)
		error_set(
			err,
			"%s is too unsteady to say that the ends differ:\n%s\nChoose another case.",
			bisect->case_name, change.data);
	else if (ends->old == ends->new)
		error_set(err,
			  "the ends do not differ in %s:\n%s\nChoose other ends or another case.",
			  bisect->case_name, change.data);
	else
		error_set(err,
			  "the ends do not differ by the threshold of %g%% in %s:\n%s\n"
			  "Lower --threshold, or choose other ends or another case.",
			  verdict_threshold_pct(criteria), bisect->case_name, change.data);
	strbuf_free(&change);
	return -1;
}

static int account_for(struct bisect *bisect, size_t index, struct error *err)
{
	const struct finding *finding = &bisect->search.findings[index];
	struct account *account = &bisect->accounts[index];
	struct probe *probe = &bisect->probe;
	const struct explain_request request = { bisect->case_name, probe->workload.event_sets };
	const struct testbed *before = probe_testbed(probe, finding->old, err);
	const struct testbed *after = probe_testbed(probe, finding->new, err);

	progress_context(probe->progress, "explaining %zu of %zu", index + 1, bisect->search.count);
	if (index >= ACCOUNTS_MAX)
		error_set(err, "only the first %d are explained; use \"perfcost explain\"",
			  ACCOUNTS_MAX);
	else if (before && after &&
		 !explain_difference(before, after, &request, &account->difference, err))
		return 0;
	account->failure = xstrdup(err->text);
	return err->kind == ERROR_INTERRUPTED ? -1 : 0;
}

static int search(struct bisect *bisect, const struct strvec *cases, struct error *err)
{
	struct probe *probe = &bisect->probe;
	const struct history *history = &probe->revisions->history;

	bisect->evidence =
		(struct evidence){ &probe_ops, probe, &probe->criteria, bisect->max_runs };
	bisect->search = (struct search){ history, &bisect->evidence };
	evidence_open(&bisect->evidence, history->count);
	if (!choose_case(bisect, cases, err) && !search_run(&bisect->search, err))
		return 0;
	if (err->kind != ERROR_BAD_KERNEL)
		return -1;
	/* The ends are tried in order, and the last one tried is the one that failed. */
	return error_wrap(err, "cannot measure the %s end",
			  probe->tried_count > 1 ? "bad" : "good");
}

int bisect_run(struct bisect *bisect, const struct strvec *cases, bool explain, struct error *err)
{
	const struct search *found = &bisect->search;

	bisect->resumable = true;
	if (open_notebook(&bisect->probe, cases, err) || search(bisect, cases, err))
		return -1;
	if (!found->count)
		return refuse(bisect, err);
	bisect->accounts = explain ? xcalloc(found->count, sizeof(*bisect->accounts)) : NULL;
	for (size_t i = 0; explain && i < found->count; i++) {
		if (account_for(bisect, i, err))
			return -1;
	}
	bisect->resumable = false;
	for (size_t i = 0; i < found->count; i++)
		bisect->resumable |= found->findings[i].kind == FINDING_UNDECIDED;
	return 0;
}

void bisect_free(struct bisect *bisect)
{
	for (size_t i = 0; bisect->accounts && i < bisect->search.count; i++) {
		difference_free(&bisect->accounts[i].difference);
		free(bisect->accounts[i].failure);
	}
	free(bisect->accounts);
	search_free(&bisect->search);
	evidence_free(&bisect->evidence);
	probe_close(&bisect->probe, bisect->resumable);
	free(bisect->case_name);
}
