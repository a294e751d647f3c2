#include "harness/explain/lines.h"

#include "harness/util/binary.h"
#include "harness/util/proc.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define TIMEOUT_SECONDS 600

int lines_check(const struct kernel *kernel, struct error *err)
{
	struct binary vmlinux = { 0 };
	size_t size;
	bool found = kernel->vmlinux && !binary_open(&vmlinux, kernel->vmlinux, err) &&
		     binary_section(&vmlinux, ".debug_line", &size);

	binary_close(&vmlinux);
	if (found)
		return 0;
	return error_set(
		err,
		"source lines need a vmlinux with debug info: build with CONFIG_DEBUG_INFO_DWARF_TOOLCHAIN_DEFAULT=y, and give the build directory or its vmlinux");
}

static const char *addr2line_for(enum arch arch)
{
	const char *cross =
		arch == ARCH_ARM64 ? "aarch64-linux-gnu-addr2line" : "x86_64-linux-gnu-addr2line";

	return proc_installed(cross) ? cross : "addr2line";
}

/* Pushes "FILE:LINE" for each of @unique. */
static int look_up(const struct kernel *kernel, const struct addresses *unique,
		   struct strvec *places, struct error *err)
{
	const struct proc_spec spec = {
		.argv = ARGV(addr2line_for(kernel->arch), "-e", kernel->vmlinux),
		.package = "binutils",
	};
	struct proc_io io = { .timeout_seconds = TIMEOUT_SECONDS };
	struct strbuf input = { 0 };
	int result;

	for (size_t i = 0; i < unique->count; i++)
		strbuf_addf(&input, "%" PRIx64 "\n", unique->items[i]);
	io.input = strbuf_text(&input);
	result = proc_run(&spec, &io, err);
	strvec_split(places, strbuf_text(&io.out), "\n");
	if (!result && places->count != unique->count)
		result = error_set(err, "addr2line gave %zu lines for %zu addresses in %s",
				   places->count, unique->count, kernel->vmlinux);
	proc_io_free(&io);
	strbuf_free(&input);
	return result;
}

/* Cuts the tree's own folder off, so that two builds' lines can be set side by side. */
static const char *shorten(char *place)
{
	static const char *const tops[] = { "/arch/", "/include/", "/kernel/",	 "/drivers/",
					    "/fs/",   "/mm/",	   "/security/", "/lib/" };
	char *discriminator = strstr(place, " (discriminator");
	const char *start = NULL;

	if (discriminator)
		*discriminator = '\0';
	for (size_t i = 0; i < ARRAY_SIZE(tops) && !start; i++) {
		/* The last, since the tree may itself lie in a folder of such a name. */
		for (const char *at = place; (at = strstr(at, tops[i])); at++)
			start = at + 1;
	}
	return start ? start : place;
}

int lines_add_trace(struct breakdown *profile, const struct kernel *kernel,
		    const struct addresses *trace, struct symbols *symbols, struct error *err)
{
	struct addresses unique = { 0 };
	struct strvec places = { 0 };
	int result;

	addresses_add_kernel(&unique, trace);
	result = look_up(kernel, &unique, &places, err);
	for (size_t i = 0; i < trace->count && !result; i++) {
		uint64_t address = trace->items[i];
		struct strbuf name = { 0 };

		strbuf_addstr(&name, symbols_find(symbols, address)->name);
		if (address_in_kernel(address))
			strbuf_addf(&name, " %s",
				    shorten(places.items[addresses_search(&unique, address)]));
		tally_row(&profile->lines, name.data)->cost++;
		strbuf_free(&name);
	}
	strvec_free(&places);
	addresses_free(&unique);
	return result;
}
