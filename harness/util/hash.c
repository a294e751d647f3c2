#include "harness/util/hash.h"

#include <fcntl.h>
#include <nettle/sha2.h>
#include <nettle/version.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static struct hash finish(struct sha256_ctx *state)
{
	uint8_t digest[SHA256_DIGEST_SIZE];
	struct hash hash;

#if NETTLE_VERSION_MAJOR >= 4
	sha256_digest(state, digest);
#else
	sha256_digest(state, sizeof(digest), digest);
#endif
	for (size_t i = 0; i < sizeof(digest); i++)
		snprintf(hash.hex + 2 * i, 3, "%02x", digest[i]);
	return hash;
}

struct hash hash_bytes(const void *data, size_t length)
{
	struct sha256_ctx state;

	sha256_init(&state);
	sha256_update(&state, length, data);
	return finish(&state);
}

struct hash hash_text(const char *text)
{
	return hash_bytes(text, strlen(text));
}

int hash_file(const char *path, struct hash *hash, struct error *err)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct sha256_ctx state;
	uint8_t chunk[65536];
	ssize_t got;

	if (fd < 0)
		return error_errno(err, "cannot read %s", path);
	sha256_init(&state);
	while ((got = read(fd, chunk, sizeof(chunk))) > 0)
		sha256_update(&state, (size_t)got, chunk);
	if (got < 0)
		error_errno(err, "cannot read %s", path);
	close(fd);
	*hash = finish(&state);
	return got < 0 ? -1 : 0;
}
