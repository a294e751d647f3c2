#include "plot/model/flame.h"

#include <math.h>
#include <string.h>

#define DEPTH_MAX 48
/* Shares of the whole width, and of the whole change. */
#define WIDTH_MIN 0.006
#define EXPENSIVE_WIDTH_MIN 0.001
#define CHANGE_MIN 0.1

/* One call path in both trees. A side that lacks it is NULL. */
struct path {
	const struct profile_node *nodes[2];
	size_t depth;
	size_t parent; /* an index */
	double width;
	bool expensive; /* it or a callee has operations, or a change in them */
	double next_start; /* of its next callee, once it is placed; NAN if it is left out */
};

struct paths {
	const struct profile *profiles[2];
	struct path *items; /* callers before their callees */
	size_t count;
};

/* The callee of @caller that follows @after, which is @caller for the first; or NULL. */
static const struct profile_node *next_callee(const struct profile *profile,
					      const struct profile_node *caller,
					      const struct profile_node *after)
{
	if (!caller)
		return NULL;
	while (++after < profile->nodes + profile->count && after->depth > caller->depth) {
		if (after->depth == caller->depth + 1)
			return after;
	}
	return NULL;
}

static const struct profile_node *
find_callee(const struct profile *profile, const struct profile_node *caller, const char *function)
{
	const struct profile_node *callee = caller;

	do {
		callee = next_callee(profile, caller, callee);
	} while (callee && strcmp(callee->function, function));
	return callee;
}

/* Those of the new side in their order, and then those that are gone. */
static void add_callees(struct paths *paths, size_t index)
{
	const struct path caller = paths->items[index];

	for (size_t side = 2; side--;) {
		const struct profile_node *node = caller.nodes[side];

		while ((node = next_callee(paths->profiles[side], caller.nodes[side], node))) {
			struct path path = { .depth = caller.depth + 1, .parent = index };

			path.nodes[side] = node;
			path.nodes[!side] = find_callee(paths->profiles[!side], caller.nodes[!side],
							node->function);
			if (side || !path.nodes[1])
				*ARRAY_PUSH(paths->items, paths->count) = path;
		}
	}
}

static double own_cost(const struct profile_node *node)
{
	return node ? node->own.cost : NAN;
}

static double total_cost(const struct profile_node *node)
{
	return node ? node->total : 0;
}

static double total_change(const struct paths *paths, const struct path *path)
{
	return paths->profiles[0] ? total_cost(path->nodes[1]) - total_cost(path->nodes[0]) : 0;
}

static double operation_change(const struct path *path, enum operation operation)
{
	return (path->nodes[1] ? path->nodes[1]->own.operations[operation] : 0) -
	       (path->nodes[0] ? path->nodes[0]->own.operations[operation] : 0);
}

static void measure(struct paths *paths)
{
	for (size_t i = paths->count; i--;) {
		struct path *path = &paths->items[i];

		if (path->depth == DEPTH_MAX)
			path->width = fmax(total_cost(path->nodes[0]), total_cost(path->nodes[1]));
		else
			path->width += fmax(own_cost(path->nodes[0]), own_cost(path->nodes[1]));
		for (enum operation operation = 0; operation < OPERATION_KINDS; operation++)
			path->expensive |= operation_change(path, operation) != 0;
		if (!i)
			break;
		paths->items[path->parent].width += path->width;
		paths->items[path->parent].expensive |= path->expensive;
	}
}

static void add_frame(struct flame *flame, const struct path *path, double start)
{
	const struct profile_node *old = path->nodes[0];
	const struct profile_node *new = path->nodes[1];
	struct frame *frame = ARRAY_PUSH(flame->frames, flame->count);

	*frame = (struct frame){
		.function = xstrdup((new ?: old)->function),
		.depth = path->depth,
		.start = start,
		.width = path->width,
		.old = own_cost(old),
		.new = own_cost(new),
		.total = total_cost(new),
	};
	for (enum operation operation = 0; operation < OPERATION_KINDS; operation++)
		frame->operations[operation] = operation_change(path, operation);
}

static bool is_worth_drawing(const struct paths *paths, const struct path *path)
{
	double whole_change = fabs(total_change(paths, paths->items));

	double least = path->expensive ? EXPENSIVE_WIDTH_MIN : WIDTH_MIN;

	return path->width >= least * paths->items[0].width ||
	       (whole_change > 0 && fabs(total_change(paths, path)) >= CHANGE_MIN * whole_change);
}

struct flame flame_build(const struct profile *old, const struct profile *new)
{
	struct paths paths = { .profiles = { old, new } };
	struct flame flame = { 0 };

	*ARRAY_PUSH(paths.items, paths.count) =
		(struct path){ .nodes = { old ? old->nodes : NULL, new->nodes } };
	for (size_t i = 0; i < paths.count && paths.items[i].depth < DEPTH_MAX; i++)
		add_callees(&paths, i);
	measure(&paths);
	for (size_t i = 0; i < paths.count; i++) {
		struct path *path = &paths.items[i];
		double start = i ? paths.items[path->parent].next_start : 0;

		path->next_start = is_worth_drawing(&paths, path) ? start : NAN;
		if (isnan(path->next_start))
			continue;
		add_frame(&flame, path, start);
		if (i)
			paths.items[path->parent].next_start += path->width;
	}
	free(paths.items);
	return flame;
}

void flame_free(struct flame *flame)
{
	for (size_t i = 0; i < flame->count; i++)
		free(flame->frames[i].function);
	free(flame->frames);
}
