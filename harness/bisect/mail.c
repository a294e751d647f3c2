#include "harness/bisect/output.h"

#include "common/env.h"
#include "common/text.h"
#include "common/version.h"
#include "common/wrap.h"
#include "harness/kernels/git.h"

#include <stdlib.h>
#include <string.h>

#define WIDTH 76
#define SUSPECTS_LISTED 12
#define INDENT "  "

static const struct {
	const char *label;
	const char *key;
} environment[] = {
	{ "kernel", ENV_RELEASE },     { "arch", ENV_ARCH },	    { "compiler", ENV_COMPILER },
	{ "config", ENV_CONFIG_HASH }, { "arguments", ENV_APPEND }, { "target", ENV_TARGET },
	{ "machine", ENV_MACHINE },    { "CPU", ENV_CPU },	    { "microcode", ENV_MICROCODE },
	{ "governor", ENV_GOVERNOR },  { "tuned", ENV_TUNED },	    { "boot", ENV_RECIPE },
	{ "warnings", ENV_WARNINGS },
};

/* Lines after the first are indented as far as @lead reaches. A long word is never split. */
PRINTF_LIKE(3, 4)
static void add_wrapped(struct strbuf *out, const char *lead, const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	text = xvasprintf(fmt, args);
	va_end(args);
	wrap_add(out, &(struct wrap){ lead, NULL, WIDTH }, text);
	free(text);
}

/* A commit's citation stays on one line, as in a Fixes: tag. */
static void add_title(const struct bisect *bisect, const char *lead, size_t revision,
		      struct strbuf *out)
{
	char *title = revisions_title(bisect->probe.revisions, revision);

	strbuf_addf(out, "%s%s\n", lead, title);
	free(title);
}

static void add_change(const struct bisect *bisect, const char *lead, const struct change *change,
		       struct strbuf *out)
{
	strbuf_addstr(out, lead);
	bisect_format_change(&bisect->probe, change, out);
	strbuf_addch(out, '\n');
}

static const char *noun(const struct bisect *bisect)
{
	return bisect->probe.revisions->listed ? "kernel" : "commit";
}

static void add_author(const struct bisect *bisect, size_t revision, struct strbuf *out)
{
	const struct revisions *revisions = bisect->probe.revisions;
	struct commit commit = { 0 };
	struct error ignored;

	if (!revisions->listed &&
	    !git_find_commit(revisions->common.git, revisions->ids.items[revision], &commit,
			     &ignored)) {
		char *author = text_printable(commit.author);

		strbuf_addf(out, INDENT "author: %s\n", author);
		free(author);
	}
	git_commit_free(&commit);
}

static void add_suspects(const struct bisect *bisect, const struct finding *finding,
			 struct strbuf *out)
{
	const size_t *order = bisect->search.history->order + finding->suspects.first;
	size_t count = finding->suspects.count;

	for (size_t i = 0; i < count; i++) {
		if (count <= SUSPECTS_LISTED || i < SUSPECTS_LISTED - 2 || i == count - 1)
			add_title(bisect, INDENT, order[i], out);
		else if (i == count - 2)
			strbuf_addf(out, INDENT "... %zu more ...\n", count - SUSPECTS_LISTED + 1);
	}
}

static void add_verdict(const struct bisect *bisect, const struct finding *finding,
			struct strbuf *out)
{
	const char *way = finding->change.new > finding->change.old ? "Slower" : "Faster";
	const struct criteria *criteria = &bisect->probe.criteria;
	size_t count = finding->suspects.count;

	switch (finding->kind) {
	case FINDING_COMMIT:
		strbuf_addf(out, "%s with this %s:\n", way, noun(bisect));
		break;
	case FINDING_MERGE:
		add_wrapped(out, "",
			    "%s with this merge. No commit on its branch makes the step alone, so "
			    "look at the merge's own changes, and at how its two sides meet:",
			    way);
		break;
	case FINDING_HIDDEN:
		add_wrapped(out, "", "%s with one of these %zu %ss. Skips hide which:", way, count,
			    noun(bisect));
		break;
	case FINDING_UNDECIDED:
		if (criteria->exact)
			add_wrapped(
				out, "",
				"%s within these %zu %ss. The case is too unsteady to say where:",
				way, count, noun(bisect));
		else
			add_wrapped(out, "",
				    "%s within %zu %s%s, but undecided: up to %zu runs of each "
				    "confirmed no single step against the noise. The same command "
				    "with a larger --max-runs goes on from here. The range:",
				    way, count, noun(bisect), text_plural(count), bisect->max_runs);
		break;
	case FINDING_CREEP:
		add_wrapped(out, "",
			    "%s by a slow creep over %zu %ss. No step of %g%% was found; "
			    "a lower --threshold names the largest. The range:",
			    way, count, noun(bisect), verdict_threshold_pct(criteria));
		break;
	}
}

static void add_account(const struct bisect *bisect, const struct account *account,
			struct strbuf *out)
{
	strbuf_addch(out, '\n');
	if (account->failure) {
		char *reason = text_printable(account->failure);

		add_wrapped(out, "", "There is no breakdown by function: %s", reason);
		free(reason);
		return;
	}
	if (!bisect->probe.criteria.exact)
		strbuf_addstr(out,
			      "Under QEMU, which sees instructions but not what they cost:\n\n");
	difference_format(&account->difference, out);
}

static void add_finding(const struct bisect *bisect, size_t index, struct strbuf *out)
{
	const struct finding *finding = &bisect->search.findings[index];

	strbuf_addch(out, '\n');
	add_verdict(bisect, finding, out);
	strbuf_addch(out, '\n');
	if (finding->kind == FINDING_COMMIT || finding->kind == FINDING_MERGE) {
		add_title(bisect, INDENT, finding->new, out);
		add_author(bisect, finding->new, out);
	} else {
		add_suspects(bisect, finding, out);
	}
	add_title(bisect, INDENT "before: ", finding->old, out);
	add_change(bisect, INDENT "change: ", &finding->change, out);
	if (finding->merge != NO_REVISION) {
		add_title(bisect, INDENT "merged: ", finding->merge, out);
		add_change(bisect, INDENT "        ", &finding->merge_change, out);
	}
	if (bisect->accounts)
		add_account(bisect, &bisect->accounts[index], out);
}

static void add_skips(const struct bisect *bisect, struct strbuf *out)
{
	const struct probe *probe = &bisect->probe;
	const char *heading = "\nSkipped:\n";

	for (size_t i = 0; i < probe->tried_count; i++) {
		const char *reason = probe_skip_reason(probe, probe->order[i]);
		char *printable = reason ? text_printable(reason) : NULL;

		if (!printable)
			continue;
		strbuf_addstr(out, heading);
		add_title(bisect, INDENT, probe->order[i], out);
		add_wrapped(out, INDENT INDENT, "%s", printable);
		free(printable);
		heading = "";
	}
}

static void add_environment(const struct bisect *bisect, struct strbuf *out)
{
	const struct probe *probe = &bisect->probe;

	strbuf_addch(out, '\n');
	add_wrapped(out, "",
		    "perfcost " PERFCOST_VERSION " tried %zu of %zu %ss, in %zu runs. %s "
		    "The environment at the good end:",
		    probe->tried_count, probe->revisions->history.count, noun(bisect),
		    bisect->evidence.runs,
		    probe->criteria.exact ?
			    "Its figures are counted under emulation, not timed." :
			    "A step's figures are from fresh runs, taken in turns.");
	strbuf_addch(out, '\n');
	for (size_t i = 0; i < ARRAY_SIZE(environment); i++) {
		const char *value = probe_env(probe, environment[i].key);
		char *lead = xasprintf(INDENT "%-10s", environment[i].label);

		if (value && *value)
			add_wrapped(out, lead, "%s", value);
		free(lead);
	}
}

/* An option stays on one line with its value. */
static void add_command(const struct strvec *command, struct strbuf *out)
{
	size_t line_start;

	strbuf_addstr(out, "\nTo reproduce:\n\n");
	line_start = out->length;
	strbuf_addstr(out, " ");
	for (size_t i = 0; i < command->count; i++) {
		if (i && out->length - line_start + strlen(command->items[i]) + 3 > WIDTH) {
			strbuf_addstr(out, " \\\n");
			line_start = out->length;
			strbuf_addstr(out, INDENT " ");
		}
		strbuf_addf(out, " %s", command->items[i]);
	}
	strbuf_addch(out, '\n');
}

void bisect_output_mail(const struct bisect *bisect, const struct strvec *command,
			struct strbuf *out)
{
	const struct change *ends = &bisect->search.ends;

	strbuf_addf(out, "perf_event: %s is %s\n\n", bisect->case_name,
		    ends->new > ends->old ? "slower" : "faster");
	add_title(bisect, INDENT "from:   ", GOOD_REVISION, out);
	add_title(bisect, INDENT "to:     ", revisions_bad(bisect->probe.revisions), out);
	add_change(bisect, INDENT "change: ", ends, out);
	for (size_t i = 0; i < bisect->search.count; i++)
		add_finding(bisect, i, out);
	add_skips(bisect, out);
	add_environment(bisect, out);
	add_command(command, out);
}
