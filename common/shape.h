/* Shapes: how a case's events are grouped and toggled. */
#ifndef COMMON_SHAPE_H
#define COMMON_SHAPE_H

#include "common/base.h"

/* Bits, so that a benchmark can name the shapes that it sweeps. */
enum shape_kind {
	SHAPE_GROUP = 1 << 0,
	SHAPE_FLAG = 1 << 1,
	SHAPE_SOLO = 1 << 2,
	SHAPE_BY = 1 << 3,
	SHAPE_PINNED = 1 << 4,
	SHAPE_PRCTL = 1 << 5,
	SHAPE_TYPED = 1 << 6, /* grouped as in the user's spec */
};

/* Those that differ in the events opened, and not only in how they are toggled. */
#define SHAPES_OPENED (SHAPE_GROUP | SHAPE_SOLO | SHAPE_BY | SHAPE_PINNED | SHAPE_TYPED)
#define SHAPES_ALL (SHAPES_OPENED | SHAPE_FLAG | SHAPE_PRCTL)

struct shape {
	enum shape_kind kind;
	unsigned int group_size; /* 0: no limit */
};

bool shape_parse(const char *name, struct shape *shape);

#endif
