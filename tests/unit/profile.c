#include "harness/explain/render.h"
#include "tests/lib/unit.h"

#define K 0xffffffff81000000
#define USER 0x401000
#define VDSO 0x7ffff7ffd000

enum {
	ENTRY = 0x100,
	IOCTL = 0x200,
	PART = 0x300,
	THUNK = 0x400,
	LOCK = 0x500,
	LONG = 0x600
};

typedef void (*renderer)(const struct breakdown *before, const struct breakdown *after,
			 struct strbuf *out);

static struct symbols symbols;

static int add_symbols(void **state)
{
	symbols_add(&symbols, K + LOCK, "lock.isra.0");
	symbols_add(&symbols, K + ENTRY, "__x_text_start");
	symbols_add(&symbols, K + ENTRY, "entry_SYSCALL_64");
	symbols_add(&symbols, K + IOCTL, "ioctl");
	symbols_add(&symbols, K + PART, "ioctl.part.0");
	symbols_add(&symbols, K + THUNK, "__x86_indirect_thunk_rax");
	symbols_add(&symbols, K + LONG,
		    "a_function_whose_name_is_so_long_that_it_cannot_fit_on_the_line_of_a_mail");
	return 0;
}

static int free_symbols(void **state)
{
	symbols_free(&symbols);
	return 0;
}

#define TRACE(into, ...)                                                                     \
	do {                                                                                 \
		uint64_t items_[] = { __VA_ARGS__ };                                         \
		*(into) = (struct breakdown){ .unit = "insns", .stepped = true };            \
		breakdown_add_trace(into, &(struct addresses){ items_, ARRAY_SIZE(items_) }, \
				    &symbols);                                               \
	} while (0)

static void assert_rendered(renderer render, const struct breakdown *before,
			    const struct breakdown *after, const char *expected)
{
	struct strbuf out = { 0 };

	render(before, after, &out);
	assert_string_equal(strbuf_text(&out), expected);
	strbuf_free(&out);
}

static void calls_returns_fragments_and_thunks_are_told_from_addresses(void **state)
{
	struct breakdown profile;

	TRACE(&profile, USER, K + ENTRY, K + IOCTL, K + PART, K + THUNK, K + LOCK, K + LOCK,
	      K + PART + 5, K + LOCK, K + ENTRY + 5, USER + 2, VDSO, USER + 4);
	assert_rendered(render_folded, &profile, NULL,
			"[user space] 3\n"
			"[user space];entry_SYSCALL_64 2\n"
			"[user space];entry_SYSCALL_64;ioctl 3\n"
			"[user space];entry_SYSCALL_64;ioctl;__x86_indirect_thunk_rax 1\n"
			"[user space];entry_SYSCALL_64;ioctl;lock 3\n"
			"[user space];[vdso] 1\n");
	assert_int_equal(profile.total, 13);
	assert_int_equal(tally_find(&profile.functions, "ioctl")->calls, 1);
	assert_int_equal(tally_find(&profile.functions, "lock")->calls, 2);
	breakdown_free(&profile);
}

static void a_difference_leads_with_the_change_and_folds_the_rest(void **state)
{
	struct breakdown before;
	struct breakdown after;

	TRACE(&before, USER, K + ENTRY, K + LOCK, K + ENTRY + 5, K + IOCTL, K + IOCTL + 1);
	TRACE(&after, USER, K + ENTRY, K + LOCK, K + ENTRY + 5, K + IOCTL, K + LONG, K + LONG + 1);
	assert_rendered(
		render_table, &before, &after,
		"old  new  change  calls  function\n"
		"  0    2      +2   0->1  a_function_whose_name_is_so_long_that_it_cannot_...\n"
		"  2    1      -1      1  ioctl\n"
		"  4    4       0         (3 unchanged functions)\n"
		"  6    7      +1         total\n");
	assert_rendered(
		render_tree, &before, &after,
		"old  new  change  calls  function, with its callees\n"
		"  6    7      +1         [user space]\n"
		"  5    6      +1      1    entry_SYSCALL_64\n"
		"  2    3      +1      1      ioctl\n"
		"  0    2      +2   0->1        a_function_whose_name_is_so_long_that_it_cannot_fit_on_the_line_of_a_mail\n");
	breakdown_free(&before);
	breakdown_free(&after);
}

static void samples_count_by_their_weight(void **state)
{
	struct breakdown profile = { .unit = "cycles" };
	uint64_t in_lock[] = { K + LOCK + 1, K + IOCTL + 1 };
	uint64_t in_ioctl[] = { K + IOCTL + 9 };

	for (int i = 0; i < 10; i++)
		breakdown_add_sample(&profile, &(struct addresses){ in_ioctl, 1 }, 1, &symbols);
	breakdown_add_sample(&profile, &(struct addresses){ in_lock, 2 }, 90, &symbols);
	assert_rendered(render_csv, &profile, NULL, "function,cost\nlock,90.000\nioctl,10.000\n");
	breakdown_free(&profile);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(calls_returns_fragments_and_thunks_are_told_from_addresses),
		cmocka_unit_test(a_difference_leads_with_the_change_and_folds_the_rest),
		cmocka_unit_test(samples_count_by_their_weight),
	};

	return cmocka_run_group_tests(tests, add_symbols, free_symbols);
}
