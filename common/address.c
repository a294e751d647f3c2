#include "common/address.h"

#include <stdlib.h>

void addresses_push(struct addresses *list, uint64_t address)
{
	*ARRAY_PUSH(list->items, list->count) = address;
}

static int compare_addresses(const void *a, const void *b)
{
	const uint64_t *first = a;
	const uint64_t *second = b;

	return (*first > *second) - (*first < *second);
}

void addresses_add_kernel(struct addresses *list, const struct addresses *from)
{
	size_t kept = 0;

	for (size_t i = 0; i < from->count; i++) {
		if (address_in_kernel(from->items[i]))
			addresses_push(list, from->items[i]);
	}
	if (list->count)
		qsort(list->items, list->count, sizeof(*list->items), compare_addresses);
	for (size_t i = 0; i < list->count; i++) {
		if (!kept || list->items[kept - 1] != list->items[i])
			list->items[kept++] = list->items[i];
	}
	list->count = kept;
}

size_t addresses_search(const struct addresses *list, uint64_t address)
{
	size_t low = 0;
	size_t high = list->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (list->items[middle] < address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

void addresses_free(struct addresses *list)
{
	free(list->items);
	*list = (struct addresses){ 0 };
}
