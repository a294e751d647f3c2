#include "harness/bisect/revisions.h"

#include "common/text.h"
#include "harness/kernels/git.h"
#include "harness/util/interrupt.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

/* Finds a commit's number by its hash. The keys are those of revisions.ids. */
struct numbering {
	struct revisions *revisions;
	struct hsearch_data table;
};

static size_t enter(struct numbering *numbering, const char *id, size_t number)
{
	struct strvec *ids = &numbering->revisions->ids;
	ENTRY *entered;

	strvec_push(ids, id);
	hsearch_r((ENTRY){ ids->items[number], (void *)number }, ENTER, &entered,
		  &numbering->table);
	return number;
}

/* Parents come before their children, so one that is new to us lies outside the range. */
static size_t parent_number(struct numbering *numbering, char *id)
{
	ENTRY *found;

	if (hsearch_r((ENTRY){ .key = id }, FIND, &found, &numbering->table))
		return (size_t)found->data;
	return enter(numbering, id, history_add_outside(&numbering->revisions->history));
}

/* @line is a commit and then its parents. */
static void add_commit(struct numbering *numbering, const char *line)
{
	struct strvec words = { 0 };
	size_t *parents;

	strvec_split(&words, line, " ");
	parents = xcalloc(words.count, sizeof(*parents));
	for (size_t i = 1; i < words.count; i++)
		parents[i - 1] = parent_number(numbering, words.items[i]);
	enter(numbering, words.items[0],
	      history_add(&numbering->revisions->history, parents, words.count - 1));
	free(parents);
	strvec_free(&words);
}

static int read_range(struct revisions *revisions, char *good, const char *bad, struct error *err)
{
	char *text = git_ask(revisions->common.git,
			     ARGV("rev-list", "--parents", "--topo-order", "--reverse", bad,
				  "--not", good, "--"),
			     err);
	struct numbering numbering = { .revisions = revisions };
	char *rest = text;

	if (!text)
		return -1;
	/* Twice as many places as there are hashes in the text. */
	if (!hcreate_r(2 * (strlen(text) / strlen(good) + 2), &numbering.table)) {
		free(text);
		return error_errno(err, "cannot index the commits");
	}
	parent_number(&numbering, good);
	while (rest && *rest)
		add_commit(&numbering, strsep(&rest, "\n"));
	hdestroy_r(&numbering.table);
	free(text);
	history_divide(&revisions->history);
	return 0;
}

/* The good commit if the bad one descends from it, and else their merge base; or NULL. */
static char *find_start(const char *repo, const char *good, const char *bad, struct error *err)
{
	char *base = git_ask(repo, ARGV("merge-base", good, bad), err);

	if (base && strcmp(base, bad))
		return base;
	if (!strcmp(good, bad))
		error_set(err, "--good and --bad are the same commit, %.12s", good);
	else if (base)
		error_set(err, "--bad is older than --good; give the older one as --good, "
			       "also when you look for an improvement");
	else if (!interrupt_check(err))
		error_set(err, "--good and --bad have no history in common; "
			       "in a shallow clone, run \"git fetch --unshallow\"");
	free(base);
	return NULL;
}

int revisions_from_git(struct revisions *revisions, const char *good, const char *bad,
		       struct progress *progress, struct error *err)
{
	const char *repo = revisions->common.git;
	struct commit old = { 0 };
	struct commit new = { 0 };
	char *start = NULL;
	int result = -1;

	if (!git_find_commit(repo, good, &old, err) && !git_find_commit(repo, bad, &new, err))
		start = find_start(repo, old.id, new.id, err);
	if (start && strcmp(start, old.id))
		progress_note(progress,
			      "%s does not descend from %s: starting at their merge base, %.12s",
			      bad, good, start);
	if (start)
		result = read_range(revisions, start, new.id, err);
	free(start);
	git_commit_free(&old);
	git_commit_free(&new);
	return result;
}

static void apply_common(struct config *config, const struct kernel_spec *common,
			 struct kernel_spec *spec)
{
	spec->target = common->target ? common->target : spec->target;
	spec->arch = common->arch ? common->arch : spec->arch;
	spec->pmu = common->pmu ? common->pmu : spec->pmu;
	spec->kconfig = common->kconfig ? common->kconfig : spec->kconfig;
	spec->make_args = common->make_args ? common->make_args : spec->make_args;
	config_append(config, spec, common->append);
}

int revisions_from_list(struct revisions *revisions, struct config *config,
			const struct strvec *words, struct error *err)
{
	const struct kernel_spec *common = &revisions->common;
	size_t last = history_add_outside(&revisions->history);
	bool builds = false;

	revisions->listed = xcalloc(words->count, sizeof(*revisions->listed));
	for (size_t i = 0; i < words->count; i++) {
		struct kernel_spec *spec = &revisions->listed[i];

		if (config_resolve(config, words->items[i], spec, err))
			return -1;
		if (!kernel_spec_has_source(spec))
			return error_set(err,
					 "\"%s\" is whichever kernel is running; give one to boot",
					 words->items[i]);
		apply_common(config, common, spec);
		builds |= spec->git != NULL;
		strvec_push(&revisions->ids, words->items[i]);
		if (i)
			last = history_add(&revisions->history, &last, 1);
	}
	if (!builds && (common->kconfig || common->make_args))
		return error_set(
			err,
			"%s is for kernels that are built from git, and these are not; drop it",
			common->kconfig ? "--kconfig" : "--make-args");
	history_divide(&revisions->history);
	return 0;
}

void revisions_free(struct revisions *revisions)
{
	history_free(&revisions->history);
	strvec_free(&revisions->ids);
	free(revisions->listed);
	revisions->listed = NULL;
}

struct kernel_spec revisions_spec(const struct revisions *revisions, size_t number)
{
	struct kernel_spec spec = revisions->common;

	if (revisions->listed)
		return revisions->listed[number];
	spec.rev = revisions->ids.items[number];
	return spec;
}

char *revisions_title(const struct revisions *revisions, size_t number)
{
	const char *id = revisions->ids.items[number];
	struct commit commit = { 0 };
	struct error ignored;
	char *printable;
	char *title;

	if (revisions->listed)
		return text_printable(id);
	if (git_find_commit(revisions->common.git, id, &commit, &ignored))
		title = xstrndup(id, GIT_SHORT_ID);
	else
		title = xasprintf("%.*s (\"%s\")", GIT_SHORT_ID, id, commit.subject);
	printable = text_printable(title);
	free(title);
	git_commit_free(&commit);
	return printable;
}
