#include "harness/explain/lines.h"
#include "harness/util/file.h"
#include "harness/util/proc.h"
#include "tests/lib/unit.h"

#include <unistd.h>

#define TEXT 0xffffffff81000000

static const char source[] = ".globl _start\n"
			     "_start: nop\n"
			     ".balign 16\n"
			     "enable.part.0: nop; nop\n"
			     ".balign 16; nop\n";

static void link_vmlinux(const char *debug)
{
	const struct proc_spec spec = { ARGV("cc", debug, "-nostdlib", "-static", "-o", "vmlinux",
					     "-Wl,--build-id=none,-Ttext=0xffffffff81000000",
					     "kernel/events/core.s") };
	struct proc_io io = { 0 };
	struct error err;

	assert_ok(dir_make("kernel/events", &err), err);
	assert_ok(file_write("kernel/events/core.s", source, strlen(source), &err), err);
	assert_ok(proc_run(&spec, &io, &err), err);
	proc_io_free(&io);
}

static void a_vmlinux_gives_names_and_lines(void **state)
{
	uint64_t steps[] = { 0x401000, TEXT, TEXT + 16, TEXT + 17, TEXT + 32 };
	const struct addresses trace = { steps, ARRAY_SIZE(steps) };
	const struct kernel kernel = { ARCH_HOST, .vmlinux = "vmlinux" };
	struct symbols symbols = { 0 };
	struct breakdown profile = { 0 };
	struct error err;

	link_vmlinux("-g0");
	assert_int_equal(lines_check(&kernel, &err), -1);
	link_vmlinux("-g");
	assert_ok(lines_check(&kernel, &err), err);
	assert_ok(symbols_load(&symbols, "vmlinux", &err), err);
	assert_ok(lines_add_trace(&profile, &kernel, &trace, &symbols, &err), err);
	assert_int_equal(profile.lines.count, 4);
	assert_string_equal(profile.lines.rows[0]->name, SYMBOL_USER);
	assert_string_equal(profile.lines.rows[2]->name, "enable kernel/events/core.s:4");
	assert_int_equal(profile.lines.rows[2]->cost, 2);
	breakdown_free(&profile);
	symbols_free(&symbols);
}

static void a_truncated_vmlinux_gives_no_symbols(void **state)
{
	struct symbols symbols = { 0 };
	struct error err;

	link_vmlinux("-g");
	assert_int_equal(truncate("vmlinux", 200), 0);
	assert_ok(symbols_load(&symbols, "vmlinux", &err), err);
	assert_int_equal(symbols.count, 0);
	assert_int_equal(truncate("vmlinux", 20), 0);
	assert_int_equal(symbols_load(&symbols, "vmlinux", &err), -1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_vmlinux_gives_names_and_lines),
		cmocka_unit_test(a_truncated_vmlinux_gives_no_symbols),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
