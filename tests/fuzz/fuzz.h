/* What every fuzz target includes. tests/fuzz/run.sh gives each its seeds. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "common/strbuf.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A copy that the parser may change. */
static inline struct strbuf fuzz_bytes(const uint8_t *data, size_t size)
{
	struct strbuf bytes = { 0 };

	strbuf_add(&bytes, data, size);
	return bytes;
}

#endif
