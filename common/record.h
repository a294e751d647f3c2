/*
 * The framing between harness and microbench. A record is one line:
 *
 *	@pc TYPE FIELD... *CHECKSUM
 *
 * Fields are percent-encoded, so a line survives a serial port, and the
 * checksum tells a record from one that a kernel message broke into.
 * docs/formats.md lists the types.
 */
#ifndef COMMON_RECORD_H
#define COMMON_RECORD_H

#include "common/result.h"
#include "common/strbuf.h"

#define RECORD_PROTOCOL "1"
#define RECORD_LINE_MAX (256 << 10)

/* The type and then the fields, as record_format() takes them. */
#define RECORD(...) ((const char *const[]){ __VA_ARGS__, NULL })

enum record_state {
	RECORD_VALID,
	RECORD_ABSENT, /* somebody else's text */
	RECORD_DAMAGED,
};

/* Appends one line, with its newline. */
void record_format(struct strbuf *out, const char *const *words);
/* Pushes the type and the fields on @record. Text around the frame is passed over. */
enum record_state record_parse(const char *line, size_t length, struct strvec *record);
bool record_is(const struct strvec *record, const char *type, size_t field_count);

void record_from_result(struct strvec *record, const struct result *result);
/* On success the caller owns @result. */
bool record_to_result(const struct strvec *record, struct result *result);

#endif
