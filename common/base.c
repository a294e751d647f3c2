#include "common/base.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int out_of_memory_status = 2;

static void *checked(void *memory)
{
	if (!memory) {
		fputs("perfcost: out of memory\n", stderr);
		_exit(out_of_memory_status);
	}
	return memory;
}

void *xcalloc(size_t count, size_t size)
{
	return checked(calloc(MAX(count, 1), MAX(size, 1)));
}

void *xreallocarray(void *old, size_t count, size_t size)
{
	return checked(reallocarray(old, MAX(count, 1), MAX(size, 1)));
}

char *xstrdup(const char *text)
{
	return checked(strdup(text));
}

char *xstrndup(const char *text, size_t length)
{
	return checked(strndup(text, length));
}

char *xvasprintf(const char *fmt, va_list args)
{
	char *text;

	if (vasprintf(&text, fmt, args) < 0)
		text = NULL;
	return checked(text);
}

char *xasprintf(const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	text = xvasprintf(fmt, args);
	va_end(args);
	return text;
}

void *array_grow(void *items, size_t count, size_t size)
{
	/* Capacity is the next power of two, so it needs no field of its own. */
	if (!items || !(count & (count - 1)))
		items = xreallocarray(items, count * 2, size);
	memset((char *)items + count * size, 0, size);
	return items;
}
