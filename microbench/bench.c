#include "microbench/bench.h"

#include <stdlib.h>
#include <string.h>

REGISTRY_DECLARE(benches);

const struct bench *bench_find(const char *name)
{
	for (size_t i = 0; i < REGISTRY_COUNT(benches); i++) {
		const struct bench *bench = REGISTRY_AT(benches, i);

		if (!strcmp(bench->name, name))
			return bench;
	}
	return NULL;
}

void bench_list_all(struct catalog *catalog)
{
	for (size_t i = 0; i < REGISTRY_COUNT(benches); i++) {
		const struct bench *bench = REGISTRY_AT(benches, i);

		catalog->bench = bench->name;
		bench->list(catalog);
	}
}

const char *bench_unit(const struct bench *bench, const struct case_id *id,
		       const struct timer *timer)
{
	const char *unit = bench->unit ? bench->unit(id) : NULL;

	return unit ? unit : timer_unit(timer);
}

bool trial_is(const struct trial *trial, const char *variant)
{
	return !strcmp(trial->id.variant, variant);
}

void trial_note(struct trial *trial, const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	text = xvasprintf(fmt, args);
	va_end(args);
	strbuf_addf(&trial->note, "%s%s", trial->note.length ? "; " : "", text);
	free(text);
}
