/*
 * The one error type. A function that can fail returns 0 or -1 and takes a
 * struct error last. Its message names the thing, the cause and the fix, in
 * lower case and without a final full stop; it may have several lines.
 */
#ifndef COMMON_ERROR_H
#define COMMON_ERROR_H

#include "common/base.h"

#include <errno.h>

enum error_kind {
	ERROR_FAILED,
	/* This machine or kernel lacks something: a case is skipped, not failed. */
	ERROR_UNSUPPORTED,
	/* This one kernel does not build or boot: others may, so a bisect skips it. */
	ERROR_BAD_KERNEL,
	ERROR_INTERRUPTED,
};

struct error {
	enum error_kind kind;
	char text[4096];
};

/* Adds ": " and the text of @errnum unless that is 0. Arguments may point into @err. */
void error_format(struct error *err, enum error_kind kind, int errnum, const char *fmt, ...)
	PRINTF_LIKE(4, 5);
void error_prepend(struct error *err, const char *fmt, ...) PRINTF_LIKE(2, 3);

/* Macros, so that the compiler and the analyzer see that each gives -1. */
#define error_as(err, kind, ...) (error_format(err, kind, 0, __VA_ARGS__), error_result())
#define error_set(err, ...) error_as(err, ERROR_FAILED, __VA_ARGS__)
#define error_skip(err, ...) error_as(err, ERROR_UNSUPPORTED, __VA_ARGS__)
#define error_errno(err, ...) (error_format(err, ERROR_FAILED, errno, __VA_ARGS__), error_result())
/* Puts "context: " before the message and keeps the kind. */
#define error_wrap(err, ...) (error_prepend(err, __VA_ARGS__), error_result())

static inline int error_result(void)
{
	return -1;
}

#endif
