#include "harness/exchange/export.h"

#include <string.h>

REGISTRY_DECLARE(exporters);

const struct exporter *exporter_find(const char *name)
{
	for (size_t i = 0; i < REGISTRY_COUNT(exporters); i++) {
		const struct exporter *exporter = REGISTRY_AT(exporters, i);

		if (!strcmp(exporter->name, name))
			return exporter;
	}
	return NULL;
}

void exporter_list(struct strvec *names)
{
	for (size_t i = 0; i < REGISTRY_COUNT(exporters); i++) {
		const struct exporter *exporter = REGISTRY_AT(exporters, i);

		strvec_push(names, exporter->name);
	}
	strvec_sort(names);
}

void export_range(const struct series *series, double *low, double *high)
{
	*low = series->values[0];
	*high = series->values[0];
	for (size_t i = 1; i < series->count; i++) {
		*low = MIN(*low, series->values[i]);
		*high = MAX(*high, series->values[i]);
	}
}
