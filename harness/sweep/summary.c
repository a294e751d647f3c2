#include "harness/sweep/summary.h"

#include "common/case.h"
#include "common/env.h"
#include "common/text.h"
#include "harness/util/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Up to this many cases are all shown. */
#define LISTED_MAX 40
#define REASONS_MAX 6

static const char *const calls[] = { "enable", "disable", "read", "total", "open", "close" };
static const char *const readers[] = {
	"empty",	   "syscall",
	"clock_gettime/*", "read/*/1/solo/running",
	"rdpmc/*/1/group", "rdpmc/*/1/group/bare",
};

static void add_figure(struct table *table, double value)
{
	table_cell(table, "%.*f", value < 100 && value != floor(value) ? 1 : 0, value);
}

static void add_level(struct table *table, const struct series *series)
{
	if (!series_measured(series))
		table_cell(table, "%s", series ? status_name(series->status) : "-");
	else if (series->status == STATUS_UNSTABLE)
		table_cell(table, "~%.0f", series->figures.median);
	else
		add_figure(table, series->figures.median);
}

static size_t count_status(const struct pool *pool, enum status status)
{
	size_t count = 0;

	for (size_t i = 0; i < pool->count; i++)
		count += pool->series[i].status == status;
	return count;
}

static void add_tally(const struct pool *pool, struct strbuf *out)
{
	strbuf_addf(out, "%zu ok", count_status(pool, STATUS_OK));
	for (enum status status = STATUS_UNSTABLE; status <= STATUS_FAILED; status++) {
		if (count_status(pool, status))
			strbuf_addf(out, ", %zu %s", count_status(pool, status),
				    status_name(status));
	}
}

static bool is_reader(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(readers); i++) {
		if (case_matches(name, readers[i]))
			return true;
	}
	return false;
}

static void list_cases(const struct pool *pool, bool readers_only, struct strbuf *out)
{
	struct table table = { 0 };

	table_column(&table, "case", ALIGN_LEFT);
	table_column(&table, "median", ALIGN_RIGHT);
	table_column(&table, "p25", ALIGN_RIGHT);
	table_column(&table, "p75", ALIGN_RIGHT);
	table_column(&table, "unit", ALIGN_LEFT);
	for (const struct series *series = pool->series; series < pool->series + pool->count;
	     series++) {
		if (!series_measured(series) || (readers_only && !is_reader(series->name)))
			continue;
		table_cell(&table, "%s", series->name);
		add_level(&table, series);
		add_figure(&table, series->figures.p25);
		add_figure(&table, series->figures.p75);
		table_cell(&table, "%s", series->unit);
	}
	if (table.row)
		strbuf_addch(out, '\n');
	table_finish(&table, "  ", out);
}

static void add_call_columns(struct table *table, size_t count)
{
	for (size_t i = 0; i < count; i++)
		table_column(table, calls[i], ALIGN_RIGHT);
}

static const struct series *find_call(const struct pool *pool, const char *call, const char *rest)
{
	char *name = xasprintf("%s/%s", call, rest);
	const struct series *series = pool_find(pool, name);

	free(name);
	return series;
}

/* Returns whether there was anything to show. */
static bool tabulate_groups(const struct pool *pool, struct strbuf *out)
{
	struct table table = { 0 };
	struct strvec rows = { 0 };
	bool any;

	table_column(&table, "events/n/shape", ALIGN_LEFT);
	add_call_columns(&table, ARRAY_SIZE(calls));
	for (size_t i = 0; i < pool->count; i++) {
		const char *rest = text_after(pool->series[i].name, "enable/");

		if (rest && series_measured(&pool->series[i]) && case_matches(rest, "*/*/group"))
			strvec_push(&rows, rest);
	}
	for (size_t row = 0; row < rows.count; row++) {
		table_cell(&table, "%s", rows.items[row]);
		for (size_t i = 0; i < ARRAY_SIZE(calls); i++)
			add_level(&table, find_call(pool, calls[i], rows.items[row]));
	}
	any = rows.count;
	if (any)
		strbuf_addch(out, '\n');
	table_finish(&table, "  ", out);
	strvec_free(&rows);
	return any;
}

static void format_one(const struct pool *pool, struct strbuf *out)
{
	const struct dict *env = &pool->env;
	const char *release = dict_get_or(env, ENV_RELEASE, "?");
	size_t measured = count_status(pool, STATUS_OK) + count_status(pool, STATUS_UNSTABLE);
	char *name = text_printable(pool->name);

	if (strcmp(pool->name, release))
		strbuf_addf(out, "%s: ", name);
	strbuf_addf(out, "Linux %s, %s, %s", release, dict_get_or(env, ENV_ARCH, "?"),
		    dict_get_or(env, ENV_TARGET, "?"));
	if (!unit_is_exact(dict_get_or(env, ENV_CLOCK, "")))
		strbuf_addf(out, " on CPU %s", dict_get_or(env, ENV_CPU_INDEX, "?"));
	strbuf_addf(out, "; median %s", dict_get_or(env, ENV_CLOCK, "?"));
	if (pool->runs.count > 1)
		strbuf_addf(out, " of %zu runs", pool->runs.count);
	strbuf_addch(out, '\n');
	list_cases(pool, measured > LISTED_MAX && tabulate_groups(pool, out), out);
	strbuf_addf(out, "\n%zu case%s: ", pool->count, text_plural(pool->count));
	add_tally(pool, out);
	strbuf_addch(out, '\n');
	free(name);
}

static bool any_has_call(const struct pool *pools, size_t count, size_t call_count)
{
	for (size_t i = 0; i < count * call_count; i++) {
		if (find_call(&pools[i / call_count], calls[i % call_count], "sw/1/group"))
			return true;
	}
	return false;
}

static void format_many(const struct pool *pools, size_t count, struct strbuf *out)
{
	const size_t shown = any_has_call(pools, count, 3) ? 3 : 0;
	struct table table = { 0 };

	if (shown)
		strbuf_addstr(out, "Medians for one software event (sw/1/group):\n\n");
	table_column(&table, "kernel", ALIGN_LEFT);
	add_call_columns(&table, shown);
	table_column(&table, "unit", ALIGN_LEFT);
	table_column(&table, "cases", ALIGN_LEFT);
	for (const struct pool *pool = pools; pool < pools + count; pool++) {
		struct strbuf tally = { 0 };

		table_cell(&table, "%s", pool->name);
		for (size_t i = 0; i < shown; i++)
			add_level(&table, find_call(pool, calls[i], "sw/1/group"));
		table_cell(&table, "%s", dict_get_or(&pool->env, ENV_CLOCK, "?"));
		add_tally(pool, &tally);
		table_cell(&table, "%s", tally.data);
		strbuf_free(&tally);
	}
	table_finish(&table, "  ", out);
}

void summary_format(const struct pool *pools, size_t count, struct strbuf *out)
{
	if (count == 1)
		format_one(pools, out);
	else if (count)
		format_many(pools, count, out);
}

/* Cases that have one reason, apart from the event and the count that it names. */
struct reason {
	const struct series *first;
	size_t count;
	struct strvec sets;
};

static bool is_same_reason(const char *a, const char *b)
{
	const size_t tail = 40;
	size_t a_length = strlen(a);
	size_t b_length = strlen(b);

	if (a_length < tail || b_length < tail)
		return !strcmp(a, b);
	return !strcmp(a + a_length - tail, b + b_length - tail);
}

static const char *note_of(const struct series *series)
{
	return series->note ? series->note : "no reason given";
}

static void push_reason(const struct reason *reason, struct strvec *lines)
{
	const struct series *first = reason->first;
	struct strbuf line = { 0 };

	strbuf_addf(&line, "%s ", status_name(first->status));
	if (reason->count == 1) {
		strbuf_addstr(&line, first->name);
	} else if (first->status == STATUS_FAILED || !reason->sets.count) {
		strbuf_addf(&line, "%s and %zu more", first->name, reason->count - 1);
	} else {
		strbuf_addf(&line, "%zu ", reason->count);
		for (size_t i = 0; i < reason->sets.count; i++)
			strbuf_addf(&line, "%s%s", i ? " and " : "", reason->sets.items[i]);
		strbuf_addstr(&line, " cases");
	}
	strvec_pushf(lines, "%s: %s", line.data, note_of(first));
	strbuf_free(&line);
}

static void push_reasons(const struct pool *pool, enum status status, struct strvec *lines)
{
	struct reason reasons[REASONS_MAX] = { 0 };
	size_t others = 0;

	for (const struct series *series = pool->series; series < pool->series + pool->count;
	     series++) {
		struct reason *reason = reasons;
		struct case_id id;

		if (series->status != status)
			continue;
		while (reason < reasons + REASONS_MAX && reason->first &&
		       !is_same_reason(note_of(reason->first), note_of(series)))
			reason++;
		if (reason == reasons + REASONS_MAX) {
			others++;
			continue;
		}
		if (!reason->count++)
			reason->first = series;
		if (case_parse(series->name, &id) && id.events[0] &&
		    !strvec_has(&reason->sets, id.events))
			strvec_push(&reason->sets, id.events);
	}
	for (size_t i = 0; i < REASONS_MAX && reasons[i].first; i++) {
		push_reason(&reasons[i], lines);
		strvec_free(&reasons[i].sets);
	}
	if (others)
		strvec_pushf(lines, "%s %zu more: see the notes in results.csv",
			     status_name(status), others);
}

void summary_caveats(const struct pool *pool, struct strvec *lines)
{
	if (text_equal(dict_get(&pool->env, ENV_USER_ONLY), "1"))
		strvec_pushf(
			lines,
			"perf_event_paranoid is %s, so the built-in events count user space only (:u); to count the kernel too: sudo sysctl kernel.perf_event_paranoid=1",
			dict_get_or(&pool->env, ENV_PARANOID, "2"));
	push_reasons(pool, STATUS_SKIPPED, lines);
	push_reasons(pool, STATUS_FAILED, lines);
}
