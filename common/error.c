#include "common/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void error_format(struct error *err, enum error_kind kind, int errnum, const char *fmt, ...)
{
	int saved = errno;
	va_list args;
	char *text;

	va_start(args, fmt);
	text = xvasprintf(fmt, args);
	va_end(args);
	snprintf(err->text, sizeof(err->text), "%s%s%s", text, errnum ? ": " : "",
		 errnum ? strerror(errnum) : "");
	err->kind = kind;
	free(text);
	errno = saved;
}

void error_prepend(struct error *err, const char *fmt, ...)
{
	va_list args;
	char *context;

	va_start(args, fmt);
	context = xvasprintf(fmt, args);
	va_end(args);
	error_format(err, err->kind, 0, "%s: %s", context, err->text);
	free(context);
}
