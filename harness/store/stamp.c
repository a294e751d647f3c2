#include "harness/store/stamp.h"

#include "harness/store/order.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct stamp stamp_at(const struct timespec *time)
{
	struct stamp stamp;
	size_t length;

	length = strftime(stamp.text, sizeof(stamp.text), "%Y%m%dT%H%M%S", gmtime(&time->tv_sec));
	snprintf(stamp.text + length, sizeof(stamp.text) - length, ".%06ldZ", time->tv_nsec / 1000);
	return stamp;
}

void stamp_reuse(const char *run_dir)
{
	struct error ignored;

	store_mark_reused(run_dir, &ignored);
}
