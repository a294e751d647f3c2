#include "harness/explain/symbols.h"

#include "common/address.h"
#include "common/record.h"
#include "common/text.h"
#include "harness/util/binary.h"

#include <stdlib.h>
#include <string.h>

/* The static microbench lies below this, and the only other user code is the vDSO. */
#define MICROBENCH_END (1ULL << 32)

void symbols_add(struct symbols *symbols, uint64_t address, const char *name)
{
	/* No C name holds a dot, so all from the first on is the compiler's. */
	size_t length = *name ? 1 + strcspn(name + 1, ".") : 0;

	*ARRAY_PUSH(symbols->items, symbols->count) = (struct symbol){
		.address = address,
		.name = xstrndup(name, length),
		.fragment = strstr(name, ".part") || strstr(name, ".cold"),
	};
	symbols->sorted = false;
}

static void add_found(void *symbols, uint64_t address, const char *name)
{
	if (address_in_kernel(address))
		symbols_add(symbols, address, name);
}

int symbols_load(struct symbols *symbols, const char *vmlinux, struct error *err)
{
	struct binary binary;
	int result = binary_open(&binary, vmlinux, err);

	if (!result)
		binary_each_code_symbol(&binary, add_found, symbols);
	binary_close(&binary);
	return result;
}

void symbols_take_record(struct symbols *symbols, const struct strvec *record)
{
	if (record_is(record, "symbol", 2))
		symbols_add(symbols, strtoull(record->items[1], NULL, 16), record->items[2]);
}

/* The linker's marks, as in __entry_text_start, share an address with a real function. */
static bool is_section_mark(const char *name)
{
	return *name == '_' && (text_ends_with(name, "text") || text_ends_with(name, "_start") ||
				text_ends_with(name, "_begin") || text_ends_with(name, "_end"));
}

/* The best name for an address comes last, where the search ends. */
static int compare_symbols(const void *a, const void *b)
{
	const struct symbol *first = a;
	const struct symbol *second = b;

	if (first->address != second->address)
		return first->address < second->address ? -1 : 1;
	if (is_section_mark(first->name) != is_section_mark(second->name))
		return is_section_mark(first->name) ? -1 : 1;
	if (strlen(first->name) != strlen(second->name))
		return strlen(first->name) > strlen(second->name) ? -1 : 1;
	return strcmp(second->name, first->name);
}

const struct symbol *symbols_find(struct symbols *symbols, uint64_t address)
{
	static const struct symbol user = { .name = SYMBOL_USER };
	static const struct symbol vdso = { .name = SYMBOL_VDSO };
	static const struct symbol unknown = { .name = SYMBOL_UNKNOWN };
	size_t low = 0;
	size_t high = symbols->count;

	if (!address_in_kernel(address))
		return address < MICROBENCH_END ? &user : &vdso;
	if (!symbols->sorted && symbols->count)
		qsort(symbols->items, symbols->count, sizeof(*symbols->items), compare_symbols);
	symbols->sorted = true;
	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (symbols->items[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? &symbols->items[low - 1] : &unknown;
}

void symbols_free(struct symbols *symbols)
{
	for (size_t i = 0; i < symbols->count; i++)
		free(symbols->items[i].name);
	free(symbols->items);
	*symbols = (struct symbols){ 0 };
}
