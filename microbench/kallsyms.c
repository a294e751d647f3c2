#include "microbench/kallsyms.h"

#include "microbench/emit.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KALLSYMS_PATH "/proc/kallsyms"
#define ADDRESS_DIGITS 16
#define NAME_COLUMN (ADDRESS_DIGITS + 3)
#define LINES_PER_ALIVE 50000

/* The nearest function at or below one wanted address and above the one before. */
struct candidate {
	uint64_t address;
	char *name;
};

/* strtoull() would be most of the work, and under emulation that shows. */
static uint64_t parse_address(const char *hex)
{
	uint64_t address = 0;

	for (int i = 0; i < ADDRESS_DIGITS; i++)
		address = address << 4 | (uint64_t)((hex[i] & 15) + 9 * (hex[i] >> 6 & 1));
	return address;
}

/* Returns the address in @line, which reads "ADDRESS TYPE NAME", and maybe "\t[module]". */
static uint64_t offer(char *line, const struct addresses *wanted, struct candidate *candidates)
{
	uint64_t address = parse_address(line);
	int type = line[ADDRESS_DIGITS + 1] | ' ';
	char *name = line + NAME_COLUMN;
	size_t slot;

	if ((type != 't' && type != 'w') || !address_in_kernel(address))
		return address;
	slot = addresses_search(wanted, address);
	if (slot == wanted->count || address < candidates[slot].address)
		return address;
	/* No C name holds a dot, so all from the first on is the compiler's. */
	name[1 + strcspn(name + 1, ".\t\n")] = '\0';
	/* Of several names for one address, the linker's marks and the wrappers are the longer. */
	if (address == candidates[slot].address && strlen(name) >= strlen(candidates[slot].name))
		return address;
	free(candidates[slot].name);
	candidates[slot] = (struct candidate){ address, xstrdup(name) };
	return address;
}

static int scan(const struct addresses *wanted, struct candidate *candidates, struct error *err)
{
	FILE *file = fopen(KALLSYMS_PATH, "re");
	uint64_t seen = 0;
	char *line = NULL;
	size_t size = 0;

	if (!file)
		return error_skip(
			err,
			"the kernel has no " KALLSYMS_PATH
			"; build it with CONFIG_KALLSYMS=y, or give its vmlinux or build directory");
	for (size_t count = 1; getline(&line, &size, file) > NAME_COLUMN; count++) {
		seen |= offer(line, wanted, candidates);
		if (!(count % LINES_PER_ALIVE))
			emit(RECORD("alive"));
	}
	free(line);
	fclose(file);
	if (!seen)
		return error_skip(
			err, KALLSYMS_PATH
			" hides its addresses; run as root, or: sudo sysctl kernel.kptr_restrict=0 kernel.perf_event_paranoid=1");
	return 0;
}

int kallsyms_emit(const struct addresses *wanted, struct error *err)
{
	struct candidate *candidates;
	int result;

	if (!wanted->count)
		return 0;
	candidates = xcalloc(wanted->count, sizeof(*candidates));
	result = scan(wanted, candidates, err);
	for (size_t i = 0; i < wanted->count; i++) {
		char hex[ADDRESS_DIGITS + 1];

		snprintf(hex, sizeof(hex), "%" PRIx64, candidates[i].address);
		if (candidates[i].name)
			emit(RECORD("symbol", hex, candidates[i].name));
		free(candidates[i].name);
	}
	free(candidates);
	return result;
}
