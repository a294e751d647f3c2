#include "harness/compare/account.h"
#include "harness/csv/writer.h"

#include <math.h>

/* Four decimals show one instruction in a million. Adding 0 turns -0 into 0. */
static void add_rounded(struct strbuf *out, double value)
{
	csvout_number(out, round(value * 1e4) / 1e4 + 0.0);
}

static void write_csv(const struct account *account, struct strbuf *out)
{
	csvout_row(out, "case", "unit", "old", "new", "change_pct", "low_pct", "high_pct",
		   "runs_old", "runs_new", "verdict", NULL);
	for (size_t i = 0; i < account->comparison.count; i++) {
		const struct comparison_row *row = &account->comparison.rows[i];

		csvout_text(out, row->name);
		csvout_text(out, row->unit);
		add_rounded(out, row->change.old);
		add_rounded(out, row->change.new);
		add_rounded(out, row->change.pct);
		add_rounded(out, row->change.low_pct);
		add_rounded(out, row->change.high_pct);
		csvout_number(out, (double)series_runs(row->old));
		csvout_number(out, (double)series_runs(row->new));
		csvout_text(out, verdict_name(row->change.verdict));
		csvout_end(out);
	}
}

static const struct compare_format csv_format = { "csv", .write = write_csv };
COMPARE_FORMAT(csv_format);
