/* Macros and allocation that every part of perfcost uses. */
#ifndef COMMON_BASE_H
#define COMMON_BASE_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(fmt, first) __attribute__((format(printf, fmt, first)))
#define RETURNS_NONNULL __attribute__((returns_nonnull))

#undef MIN
#undef MAX
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* Calls @release with the variable's address when it leaves its scope. */
#define CLEANUP(release) __attribute__((cleanup(release)))
/* For a pointer, which must be set where it is declared. */
#define AUTO_FREE CLEANUP(free_pointer)

static inline void free_pointer(void *address)
{
	free(*(void **)address);
}

/* For a command whose callers take the usual 2 for a verdict. */
extern int out_of_memory_status;

/*
 * These end the process when memory runs out, the one exit below a command.
 * Readers of outside data check their limits first, so input cannot get here.
 */
RETURNS_NONNULL void *xcalloc(size_t count, size_t size);
RETURNS_NONNULL void *xreallocarray(void *old, size_t count, size_t size);
RETURNS_NONNULL char *xstrdup(const char *text);
RETURNS_NONNULL char *xstrndup(const char *text, size_t length);
RETURNS_NONNULL char *xasprintf(const char *fmt, ...) PRINTF_LIKE(1, 2);
RETURNS_NONNULL char *xvasprintf(const char *fmt, va_list args) PRINTF_LIKE(1, 0);

/* Makes room for a zeroed item after @count. Only for arrays that grew through here alone. */
RETURNS_NONNULL void *array_grow(void *items, size_t count, size_t size);

/* Appends a zeroed item to the array @items of @count, and gives a pointer to it. */
#define ARRAY_PUSH(items, count) \
	((items) = array_grow((items), (count), sizeof(__typeof__(*(items)))), &(items)[(count)++])

#endif
