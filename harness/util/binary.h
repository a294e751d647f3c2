/* Reads what perfcost needs of a 64-bit little-endian ELF file: a vmlinux or a microbench. */
#ifndef HARNESS_UTIL_BINARY_H
#define HARNESS_UTIL_BINARY_H

#include "common/error.h"

#include <elf.h>

struct binary {
	const unsigned char *data; /* the mapped file; NULL when not open */
	size_t size;
	Elf64_Ehdr header;
};

/* The caller closes @binary, after a failure too. */
int binary_open(struct binary *binary, const char *path, struct error *err);
void binary_close(struct binary *binary);

/* How much of the file a loader reads. Symbols and debug info lie beyond. */
size_t binary_loaded_size(const struct binary *binary);
/* The bytes of the section @name, in the file, or NULL. */
const void *binary_section(const struct binary *binary, const char *name, size_t *size);

/* Calls @found for each named symbol in executable code. @name points into the file. */
void binary_each_code_symbol(const struct binary *binary,
			     void (*found)(void *context, uint64_t address, const char *name),
			     void *context);

#endif
