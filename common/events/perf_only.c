#include "common/events/perf_only.h"

#include "common/strbuf.h"

struct reason {
	const char *words;
	const char *text;
};

static const struct reason events[] = {
	{ "duration_time user_time system_time",
	  "the perf tool keeps that time itself, and opens no event for it; drop it, or use task-clock" },
	{ 0 },
};

static const struct reason terms[] = {
	{ "percore", "it sums a core's threads in perf's report, and changes no event; drop it" },
	{ "metric-id", "it labels an event for perf's metrics; use name=" },
	{ "call-graph stack-size max-stack",
	  "each case chooses what a sample holds; drop it, and see the cases sample/*-callchain" },
	{ "time branch_type aux-output aux-action aux-sample-size",
	  "each case chooses what a sample holds; drop it" },
	{ "inherit no-inherit", "each case chooses that; drop it, and see the cases */inherit" },
	{ "overwrite no-overwrite nr",
	  "each case sets up and drains its own ring buffer; drop it" },
	{ 0 },
};

static const struct reason modifiers[] = {
	{ "S", "it adds counts to samples, and each case chooses what a sample holds; drop it" },
	{ "W",
	  "it breaks up a group that does not fit, and a group is measured as typed or not at all; drop it" },
	{ "b",
	  "it has perf count through a BPF program, in place of the calls that are measured; drop it" },
	{ "R", "it has perf sample retire latencies in a second process; drop it" },
	{ 0 },
};

static const char *find(const struct reason *reason, const char *word)
{
	for (; reason->words; reason++) {
		CLEANUP(strvec_free) struct strvec words = { 0 };

		strvec_split(&words, reason->words, " ");
		if (strvec_has(&words, word))
			break;
	}
	return reason->text;
}

const char *perf_only_event(const char *name)
{
	return find(events, name);
}

const char *perf_only_term(const char *key)
{
	return find(terms, key);
}

const char *perf_only_modifier(char letter)
{
	return find(modifiers, (char[]){ letter, '\0' });
}
