/* Event specs, against the PMUs of the sysfs tree in $FUZZ_SYSFS. */
#include "common/events/spec.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct spec_options options = { .sysfs = getenv("FUZZ_SYSFS") };
	char *spec = xstrndup((const char *)data, size);
	struct event_list list = { 0 };
	struct error err = { 0 };

	assert(options.sysfs);
	for (int pass = 0; pass < 2; pass++) {
		options.syntax_only = pass;
		if (spec_parse_with(spec, &options, &list, &err))
			assert(!list.count && err.text[0]);
		else
			assert(list.count && list.count <= SPEC_EVENTS_MAX &&
			       !list.events[0].member);
		event_list_free(&list);
	}
	free(spec);
	return 0;
}
