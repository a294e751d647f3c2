/* Aligned text, through libsmartcols. For rows that are also CSV or JSON, see columns.h. */
#ifndef HARNESS_UTIL_TABLE_H
#define HARNESS_UTIL_TABLE_H

#include "common/strbuf.h"

enum align {
	ALIGN_LEFT,
	ALIGN_RIGHT,
};

/* Starts zeroed. Add the columns, then the cells row by row. */
struct table {
	struct libscols_table *scols;
	struct libscols_line *row;
	size_t column;
};

void table_column(struct table *table, const char *heading, enum align align);
/* Control characters are escaped. */
void table_cell(struct table *table, const char *fmt, ...) PRINTF_LIKE(2, 3);
/* Appends the table with @indent before each line, unless it has no rows, and frees it. */
void table_finish(struct table *table, const char *indent, struct strbuf *out);

#endif
