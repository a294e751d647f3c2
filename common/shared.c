#include "common/shared.h"

#include <sys/mman.h>

void *shared_map(size_t bytes, struct error *err)
{
	void *memory = mmap(NULL, MAX(bytes, 1), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
			    -1, 0);

	if (memory != MAP_FAILED)
		return memory;
	error_errno(err, "cannot map shared memory");
	return NULL;
}

void shared_unmap(void *memory, size_t bytes)
{
	if (memory)
		munmap(memory, MAX(bytes, 1));
}
