#include "harness/counting/equiv.h"
#include "harness/csv/writer.h"
#include "harness/util/table.h"

#include <math.h>

static const char *const agreement_names[] = { "agree", "differ", "unclear", "no counts" };
static const char *const scope_phrases[] = { "per thread", "system-wide" };

struct row {
	enum scope scope;
	const char *workload;
	size_t repeats;
	struct judgement judgement;
};

struct rows {
	struct row items[SCOPE_COUNT * EQUIV_WORKLOADS_MAX];
	size_t count;
};

static void judge_all(const struct equiv *equiv, struct rows *rows)
{
	rows->count = 0;
	for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
		for (size_t i = 0; i < equiv->workloads.count && !equiv->unable[scope]; i++) {
			const struct pairs *pairs = &equiv->pairs[scope][i];

			if (pairs->count)
				rows->items[rows->count++] =
					(struct row){ scope, equiv->workloads.items[i],
						      pairs->count,
						      pairs_judge(pairs, equiv->tolerance_pct) };
		}
	}
}

/* As in "per thread (busy, sleep) and system-wide (busy)". */
static void list_places(const struct rows *rows, enum agreement agreement, struct strbuf *out)
{
	const struct row *last = NULL;

	for (const struct row *row = rows->items; row < rows->items + rows->count; row++) {
		if (row->judgement.agreement != agreement)
			continue;
		if (last && last->scope == row->scope)
			strbuf_addstr(out, ", ");
		else
			strbuf_addf(out, "%s%s (", last ? ") and " : "", scope_phrases[row->scope]);
		strbuf_addstr(out, row->workload);
		last = row;
	}
	if (last)
		strbuf_addch(out, ')');
}

static void add_conclusion(const struct equiv *equiv, const struct rows *rows, struct strbuf *out)
{
	struct strbuf agree = { 0 }, differ = { 0 }, unclear = { 0 };

	list_places(rows, AGREEMENT_AGREE, &agree);
	list_places(rows, AGREEMENT_DIFFER, &differ);
	list_places(rows, AGREEMENT_UNCLEAR, &unclear);
	if (differ.length)
		strbuf_addf(out, "%s and %s differ %s.\n", equiv->a, equiv->b, differ.data);
	if (differ.length && agree.length)
		strbuf_addf(out, "They match %s.\n", agree.data);
	else if (agree.length)
		strbuf_addf(out, "%s and %s agree within %g%% %s.\n", equiv->a, equiv->b,
			    equiv->tolerance_pct, agree.data);
	if (unclear.length)
		strbuf_addf(out, "The repeats contradict one another %s; try a quieter machine.\n",
			    unclear.data);
	if (!agree.length && !differ.length && !unclear.length)
		strbuf_addstr(out, "Neither event counted enough to tell; give a command that "
				   "causes them, after \"--\".\n");
	strbuf_free(&agree);
	strbuf_free(&differ);
	strbuf_free(&unclear);
}

/* Adding 0 turns the negative zero of a tiny gap into a plain one. */
static double tenths(double pct)
{
	return round(pct * 10) / 10 + 0.0;
}

static void add_row(struct table *table, const struct row *row)
{
	const struct judgement *judgement = &row->judgement;
	const struct figures *gap = &judgement->gap_pct;

	table_cell(table, "%s", scope_name(row->scope));
	table_cell(table, "%s", row->workload);
	table_cell(table, "%.0f", judgement->a);
	table_cell(table, "%.0f", judgement->b);
	if (judgement->agreement == AGREEMENT_NO_COUNTS) {
		table_cell(table, "-");
		table_cell(table, "-");
	} else {
		table_cell(table, "%+.1f%%", tenths(gap->median));
		table_cell(table, "%+.1f to %+.1f", tenths(gap->min), tenths(gap->max));
	}
	table_cell(table, "%s", agreement_names[judgement->agreement]);
}

void equiv_format_table(const struct equiv *equiv, struct strbuf *out)
{
	struct table table = { 0 };
	struct rows rows;

	judge_all(equiv, &rows);
	table_column(&table, "scope", ALIGN_LEFT);
	table_column(&table, "workload", ALIGN_LEFT);
	table_column(&table, equiv->a, ALIGN_RIGHT);
	table_column(&table, equiv->b, ALIGN_RIGHT);
	table_column(&table, "gap", ALIGN_RIGHT);
	table_column(&table, "spread", ALIGN_RIGHT);
	table_column(&table, "verdict", ALIGN_LEFT);
	for (size_t i = 0; i < rows.count; i++)
		add_row(&table, &rows.items[i]);
	table_finish(&table, "", out);
	strbuf_addch(out, '\n');
	add_conclusion(equiv, &rows, out);
}

void equiv_format_csv(const struct equiv *equiv, struct strbuf *out)
{
	struct rows rows;

	judge_all(equiv, &rows);
	csvout_row(out, "scope", "workload", "repeats", "a", "b", "gap_pct", "low_pct", "high_pct",
		   "verdict", NULL);
	for (const struct row *row = rows.items; row < rows.items + rows.count; row++) {
		csvout_text(out, scope_name(row->scope));
		csvout_text(out, row->workload);
		csvout_number(out, (double)row->repeats);
		csvout_number(out, row->judgement.a);
		csvout_number(out, row->judgement.b);
		csvout_fixed(out, row->judgement.gap_pct.median, 3);
		csvout_fixed(out, row->judgement.gap_pct.min, 3);
		csvout_fixed(out, row->judgement.gap_pct.max, 3);
		csvout_text(out, agreement_names[row->judgement.agreement]);
		csvout_end(out);
	}
}
