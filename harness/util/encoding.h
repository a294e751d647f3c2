/* Text files as editors and spreadsheets save them. */
#ifndef HARNESS_UTIL_ENCODING_H
#define HARNESS_UTIL_ENCODING_H

#include "common/error.h"
#include "common/strbuf.h"

/*
 * Turns @text into plain bytes with "\n" line ends: converts UTF-16, and drops a byte order
 * mark. Refuses what is not text. @path is for messages.
 */
int encoding_normalize(struct strbuf *text, const char *path, struct error *err);

/*
 * Reads the file at @path, of at most @limit bytes, into the empty @text. A byte order mark is
 * honoured and dropped; line ends stay as they are. What holds a NUL is refused.
 */
int encoding_read_file(const char *path, struct strbuf *text, size_t limit, struct error *err);

#endif
