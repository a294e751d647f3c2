/* Lists of code addresses. */
#ifndef COMMON_ADDRESS_H
#define COMMON_ADDRESS_H

#include "common/base.h"

/* Starts zeroed; owns its array. */
struct addresses {
	uint64_t *items;
	size_t count;
};

static inline bool address_in_kernel(uint64_t address)
{
	return address >> 63;
}

void addresses_push(struct addresses *list, uint64_t address);
/* Adds the kernel addresses of @from, and leaves @list sorted and without repeats. */
void addresses_add_kernel(struct addresses *list, const struct addresses *from);
/* In a sorted list, the index of the first that is not below @address, or the count. */
size_t addresses_search(const struct addresses *list, uint64_t address);
void addresses_free(struct addresses *list);

#endif
