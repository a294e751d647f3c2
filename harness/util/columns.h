/*
 * One table of columns gives a report's text, its CSV and its JSON. A row is any struct, and a
 * column is one of its members:
 *
 *	static const struct column columns[] = {
 *		COLUMN(struct row, name, .key = "case", .heading = "case"),
 *		COLUMN(struct row, change.pct, .key = "change_pct", .heading = "change",
 *		       .format = "%+.1f%%", .decimals = 4),
 *		COLUMN(struct row, reason, .key = "reason", .json_only = true),
 *	};
 *
 *	columns_csv(&COLUMN_ROWS(columns, rows, count), out);
 */
#ifndef HARNESS_UTIL_COLUMNS_H
#define HARNESS_UTIL_COLUMNS_H

#include "harness/util/json.h"

/* A NULL text or a number that is not finite is "-" in text, empty in CSV and null in JSON. */
enum column_type {
	COLUMN_TEXT,
	COLUMN_NUMBER,
	COLUMN_COUNT,
	COLUMN_FLAG,
};

struct column {
	enum column_type type;
	size_t offset;
	const char *key; /* in CSV and JSON; NULL leaves the column out of both */
	const char *heading; /* in text; NULL leaves it out there */
	const char *format; /* of a number in text, for printf; the default is "%.0f" */
	int decimals; /* CSV rounds a number to so many, if this is not 0 */
	bool padded; /* and keeps the zeros at its end */
	bool right; /* aligns a text like the numbers */
	bool json_only;
};

/* clang-format off */
#define COLUMN(row_type, member, ...)					\
	{								\
		.type = _Generic(((row_type *)NULL)->member,		\
				 char *: COLUMN_TEXT,			\
				 const char *: COLUMN_TEXT,		\
				 double: COLUMN_NUMBER,			\
				 size_t: COLUMN_COUNT,			\
				 bool: COLUMN_FLAG),			\
		.offset = offsetof(row_type, member), __VA_ARGS__	\
	}
/* clang-format on */

/* Borrows both arrays. */
struct column_rows {
	const struct column *columns;
	size_t column_count;
	const void *rows;
	size_t row_size;
	size_t row_count;
};

#define COLUMN_ROWS(columns, rows, count) \
	((struct column_rows){ columns, ARRAY_SIZE(columns), rows, sizeof(*(rows)), count })

/* Appends aligned lines with @indent before each, or nothing if there are no rows. */
void columns_text(const struct column_rows *rows, const char *indent, struct strbuf *out);
/* Appends the header and the rows. */
void columns_csv(const struct column_rows *rows, struct strbuf *out);
/* An array with an object for each row. The caller owns it. */
json_t *columns_json(const struct column_rows *rows);

#endif
