#include "common/shape.h"

#include "common/text.h"

#include <string.h>

static const struct {
	const char *name;
	struct shape shape;
} named[] = {
	{ "group", { SHAPE_GROUP, 0 } }, { "flag", { SHAPE_FLAG, 0 } },
	{ "solo", { SHAPE_SOLO, 1 } },	 { "pinned", { SHAPE_PINNED, 0 } },
	{ "prctl", { SHAPE_PRCTL, 1 } }, { "typed", { SHAPE_TYPED, 0 } },
};

bool shape_parse(const char *name, struct shape *shape)
{
	const char *digits = text_after(name, "by");
	uint64_t size;

	for (size_t i = 0; i < ARRAY_SIZE(named); i++) {
		if (!strcmp(name, named[i].name)) {
			*shape = named[i].shape;
			return true;
		}
	}
	if (!digits || *digits == '0' || !text_to_u64(digits, &size) || size < 2 ||
	    size > UINT16_MAX)
		return false;
	*shape = (struct shape){ SHAPE_BY, (unsigned int)size };
	return true;
}
