#include "microbench/userpage.h"
#include "tests/lib/unit.h"

static struct perf_event_mmap_page page;
static uint64_t counter_values[4];
static int reads;
static int reschedules_left;

/* The kernel moves the event to another counter while it is being read. */
static uint64_t fake_counter(uint32_t counter)
{
	uint64_t value = counter_values[counter];

	reads++;
	if (reschedules_left) {
		reschedules_left--;
		page.lock += 2;
		page.index++;
		page.offset += 1000;
	}
	return value;
}

static int fresh_page(void **state)
{
	page = (struct perf_event_mmap_page){ .index = 1, .pmc_width = 48, .cap_user_rdpmc = 1 };
	memset(counter_values, 0, sizeof(counter_values));
	reads = 0;
	return 0;
}

static void a_counter_below_zero_is_sign_extended(void **state)
{
	static const uint16_t widths[] = { 32, 40, 48, 64 };
	struct reading reading;

	for (size_t i = 0; i < ARRAY_SIZE(widths); i++) {
		page.pmc_width = widths[i];
		page.offset = 1000;
		counter_values[0] = (uint64_t)-300 & (UINT64_MAX >> (64 - widths[i]));
		assert_true(userpage_read(&page, fake_counter, &reading));
		assert_int_equal(reading.count, 700);
	}
}

static void bits_above_the_width_are_ignored(void **state)
{
	struct reading reading;

	counter_values[0] = 0xdead000000000005;
	assert_true(userpage_read(&page, fake_counter, &reading));
	assert_int_equal(reading.count, 5);
}

static void index_zero_means_use_read(void **state)
{
	struct reading reading;

	page.index = 0;
	assert_false(userpage_read(&page, fake_counter, &reading));
	assert_int_equal(reads, 0);
}

static void no_permission_or_no_width_means_use_read(void **state)
{
	struct reading reading;

	page.cap_user_rdpmc = 0;
	assert_false(userpage_read(&page, fake_counter, &reading));
	page.cap_user_rdpmc = 1;
	page.pmc_width = 0;
	assert_false(userpage_read(&page, fake_counter, &reading));
	assert_int_equal(reads, 0);
}

static void a_changing_lock_starts_the_whole_read_again(void **state)
{
	struct reading reading;

	counter_values[0] = 1;
	counter_values[1] = 20;
	counter_values[2] = 300;
	reschedules_left = 2;
	assert_true(userpage_read(&page, fake_counter, &reading));
	assert_int_equal(reads, 3);
	assert_int_equal(reading.count, 2300);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(a_counter_below_zero_is_sign_extended, fresh_page),
		cmocka_unit_test_setup(bits_above_the_width_are_ignored, fresh_page),
		cmocka_unit_test_setup(index_zero_means_use_read, fresh_page),
		cmocka_unit_test_setup(no_permission_or_no_width_means_use_read, fresh_page),
		cmocka_unit_test_setup(a_changing_lock_starts_the_whole_read_again, fresh_page),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
