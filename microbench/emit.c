#include "microbench/emit.h"

#include "common/io.h"

#include <stdio.h>
#include <unistd.h>

static size_t sent;

void emit(const char *const *words)
{
	struct strbuf line = { 0 };

	record_format(&line, words);
	/* Nobody is listening any more, so nothing is worth measuring. */
	if (io_write_all(STDOUT_FILENO, line.data, line.length))
		_exit(2);
	strbuf_free(&line);
	sent++;
}

void emit_end(void)
{
	char count[24];

	snprintf(count, sizeof(count), "%zu", sent);
	emit(RECORD("end", count));
}
