#include "harness/explain/breakdown.h"

#include "common/text.h"

#include <stdlib.h>
#include <string.h>

/* Deeper than any kernel stack goes; a trace that seems to is misread. */
#define DEPTH_MAX 128

struct frame {
	struct tally_row *function;
	struct tally_row *stack;
};

struct walk {
	struct breakdown *profile;
	struct frame frames[DEPTH_MAX];
	size_t depth;
};

/* A jump through one of these is a call by its caller. */
static bool is_trampoline(const char *name)
{
	return text_after(name, "__x86_indirect_") || text_after(name, "__SCT__");
}

static bool is_innermost(const struct walk *walk, const char *name)
{
	return walk->depth && !strcmp(walk->frames[walk->depth - 1].function->name, name);
}

static void push(struct walk *walk, const char *name)
{
	struct strbuf path = { 0 };

	walk->depth = MIN(walk->depth, DEPTH_MAX - 1);
	if (walk->depth)
		strbuf_addf(&path, "%s%c", walk->frames[walk->depth - 1].stack->name,
			    STACK_SEPARATOR);
	strbuf_addstr(&path, name);
	walk->frames[walk->depth++] = (struct frame){
		.function = tally_row(&walk->profile->functions, name),
		.stack = tally_row(&walk->profile->stacks, path.data),
	};
	strbuf_free(&path);
}

static bool return_to(struct walk *walk, const char *name)
{
	for (size_t depth = walk->depth; depth; depth--) {
		if (!strcmp(walk->frames[depth - 1].function->name, name)) {
			walk->depth = depth;
			return true;
		}
	}
	return false;
}

static void call(struct walk *walk, const struct symbol *symbol)
{
	struct frame *frame;

	if (walk->depth && is_trampoline(walk->frames[walk->depth - 1].function->name))
		walk->depth--;
	/* Direct recursion stays in one frame, since its returns cannot be told apart. */
	if (!is_innermost(walk, symbol->name))
		push(walk, symbol->name);
	else if (symbol->fragment)
		return;
	frame = &walk->frames[walk->depth - 1];
	frame->function->calls++;
	frame->stack->calls++;
}

static void charge(struct walk *walk, double cost)
{
	walk->frames[walk->depth - 1].function->cost += cost;
	walk->frames[walk->depth - 1].stack->cost += cost;
	walk->profile->total += cost;
}

static bool is_retried(const struct addresses *trace, size_t index)
{
	for (size_t i = index + 1; i < trace->count; i++) {
		if (!address_in_kernel(trace->items[i]))
			return trace->items[i] == trace->items[index];
	}
	return false;
}

static bool has_faulted(const struct addresses *trace, size_t index, struct symbols *symbols)
{
	uint64_t address = trace->items[index];
	const char *next;

	if (index + 1 == trace->count)
		return false;
	next = symbols_find(symbols, trace->items[index + 1])->name;
	if (!strcmp(next, symbols_find(symbols, address)->name))
		return false;
	if (!strcmp(next, "asm_exc_page_fault") || !strcmp(next, "page_fault"))
		return true;
	/* On arm64 a system call enters there too, but comes back to the instruction after. */
	return !strcmp(next, "vectors") && (address_in_kernel(address) || is_retried(trace, index));
}

void breakdown_drop_faults(struct addresses *trace, struct symbols *symbols)
{
	size_t kept = 0;

	for (size_t i = 0; i < trace->count; i++) {
		if (!has_faulted(trace, i, symbols))
			trace->items[kept++] = trace->items[i];
	}
	trace->count = kept;
}

/*
 * Addresses alone tell enough: reaching a function's first instruction is a call, and
 * reaching the middle of a function on the stack is a return. That holds through tail
 * calls, retpolines and return thunks, which watching the stack pointer does not.
 */
void breakdown_add_trace(struct breakdown *profile, const struct addresses *trace,
			 struct symbols *symbols)
{
	struct walk walk = { .profile = profile };

	for (size_t i = 0; i < trace->count; i++) {
		const struct symbol *symbol = symbols_find(symbols, trace->items[i]);
		/* A rep-prefixed first instruction shows once for each repeat. */
		bool repeat = i && trace->items[i] == trace->items[i - 1];

		if (trace->items[i] == symbol->address && !repeat)
			call(&walk, symbol);
		else if (!return_to(&walk, symbol->name))
			push(&walk, symbol->name);
		charge(&walk, 1);
	}
}

void breakdown_add_sample(struct breakdown *profile, const struct addresses *chain, double cost,
			  struct symbols *symbols)
{
	struct walk walk = { .profile = profile };

	push(&walk, SYMBOL_USER);
	for (size_t i = chain->count; i; i--) {
		const char *name = symbols_find(symbols, chain->items[i - 1])->name;

		if (!is_innermost(&walk, name))
			push(&walk, name);
	}
	charge(&walk, cost);
}

void breakdown_add_other(struct breakdown *profile, const char *name, double cost)
{
	struct walk walk = { .profile = profile };

	push(&walk, name);
	charge(&walk, cost);
	if (profile->lines.count)
		tally_row(&profile->lines, name)->cost += cost;
}

void breakdown_free(struct breakdown *profile)
{
	free(profile->kernel);
	free(profile->identity);
	free(profile->append);
	tally_free(&profile->functions);
	tally_free(&profile->stacks);
	tally_free(&profile->lines);
	strvec_free(&profile->notes);
	*profile = (struct breakdown){ 0 };
}
