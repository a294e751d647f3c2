/* From a file's bytes to its text. */
#ifndef HARNESS_UTIL_ENCODING_H
#define HARNESS_UTIL_ENCODING_H

#include "common/error.h"
#include "common/strbuf.h"

/*
 * Honours a byte order mark, and drops it. Unmarked bytes and line ends stay as they are. What
 * holds a NUL is refused, as "@path:LINE: cause".
 */
int encoding_decode(struct strbuf *bytes, const char *path, struct error *err);

/* Reads a file of at most @limit bytes into the empty @text, and decodes it. */
int encoding_read_file(const char *path, struct strbuf *text, size_t limit, struct error *err);

#endif
