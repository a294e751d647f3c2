#include "harness/util/table.h"

#include "common/text.h"

#include <libsmartcols.h>
#include <stdlib.h>

void table_column(struct table *table, const char *heading, enum align align)
{
	if (!table->scols) {
		table->scols = scols_new_table();
		scols_table_set_column_separator(table->scols, "  ");
		/* The same text on a terminal, in a pipe and in a mail. */
		scols_table_set_termforce(table->scols, SCOLS_TERMFORCE_NEVER);
	}
	scols_table_new_column(table->scols, heading, 0, align == ALIGN_RIGHT ? SCOLS_FL_RIGHT : 0);
}

void table_cell(struct table *table, const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	text = xvasprintf(fmt, args);
	va_end(args);
	if (!table->column)
		table->row = scols_table_new_line(table->scols, NULL);
	scols_line_refer_data(table->row, table->column, text_printable(text));
	table->column = (table->column + 1) % scols_table_get_ncols(table->scols);
	free(text);
}

void table_finish(struct table *table, const char *indent, struct strbuf *out)
{
	struct strvec lines = { 0 };
	char *text = NULL;

	if (table->row && !scols_print_table_to_string(table->scols, &text) && text)
		strvec_split(&lines, text, "\n");
	for (size_t i = 0; i < lines.count; i++) {
		strbuf_addf(out, "%s%s", indent, lines.items[i]);
		strbuf_rtrim(out);
		strbuf_addch(out, '\n');
	}
	strvec_free(&lines);
	free(text);
	scols_unref_table(table->scols);
	*table = (struct table){ 0 };
}
