/* Other tools' formats. Each is one file. */
#ifndef HARNESS_EXCHANGE_EXPORT_H
#define HARNESS_EXCHANGE_EXPORT_H

#include "common/registry.h"
#include "harness/analysis/pool.h"

struct exporter {
	const char *name;
	/* Leaves out the cases that have no figure. */
	void (*write)(const struct pool *pool, struct strbuf *out);
};

#define EXPORTER(object) REGISTER(exporters, object)

/* NULL when there is none. */
const struct exporter *exporter_find(const char *name);
void exporter_list(struct strvec *names);
/* The lowest and the highest of a measured case's runs. */
void export_range(const struct series *series, double *low, double *high);

#endif
