/* SHA-256, for the identity of images, configs and plans. */
#ifndef HARNESS_UTIL_HASH_H
#define HARNESS_UTIL_HASH_H

#include "common/error.h"

struct hash {
	char hex[65];
};

struct hash hash_bytes(const void *data, size_t length);
struct hash hash_text(const char *text);
int hash_file(const char *path, struct hash *hash, struct error *err);

#endif
