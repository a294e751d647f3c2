#include "microbench/sampling/ring.h"

#include "microbench/sampling/source.h"
#include "tests/lib/unit.h"

#include <sys/ioctl.h>

#define FAKE_WORDS 32
#define FAKE_FIELDS (PERF_SAMPLE_IP | PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN)
#define WORDS(...) (const uint64_t[]){ __VA_ARGS__ }, sizeof((const uint64_t[]){ __VA_ARGS__ })

static struct perf_event_mmap_page page;
static uint64_t data[FAKE_WORDS];
static const struct ring fake = { &page, (const char *)data, sizeof(data), FAKE_FIELDS };
static struct error err;

static void start_at(uint64_t position)
{
	page.data_head = position;
	page.data_tail = position;
}

static void put_word(const void *word)
{
	memcpy(&data[page.data_head / 8 % FAKE_WORDS], word, 8);
	page.data_head += 8;
}

static void put_sized(uint32_t type, size_t size, const uint64_t *words, size_t bytes)
{
	put_word(&(struct perf_event_header){ .type = type, .size = (uint16_t)size });
	for (size_t i = 0; i < bytes / 8; i++)
		put_word(&words[i]);
}

static void put(uint32_t type, const uint64_t *words, size_t bytes)
{
	put_sized(type, 8 + bytes, words, bytes);
}

static void records_are_whole_wherever_the_end_cuts_them(void **state)
{
	for (uint64_t word = 0; word < 2 * FAKE_WORDS; word++) {
		struct tally tally = { 0 };

		start_at(8 * word);
		put(PERF_RECORD_SAMPLE, WORDS(0xaaaa, 1000, 3, 0xb, 0xc, 0xd));
		put(PERF_RECORD_LOST, WORDS(77, 745));
		put(PERF_RECORD_THROTTLE, WORDS(1, 2, 3));
		put(PERF_RECORD_UNTHROTTLE, WORDS(1, 2, 3));
		put(PERF_RECORD_SAMPLE, WORDS(0xaaaa, 24, 0));
		assert_ok(ring_drain(&fake, &tally, &err), err);
		assert_int_equal(tally.samples, 2);
		assert_int_equal(tally.weight, 1024);
		assert_int_equal(tally.deepest, 3);
		assert_int_equal(tally.lost, 745);
		assert_int_equal(tally.throttled, 1);
		assert_int_equal(page.data_tail, page.data_head);
	}
}

static void a_ring_that_is_exactly_full_is_read(void **state)
{
	struct tally tally = { 0 };

	start_at(40);
	for (int i = 0; i < FAKE_WORDS / 4; i++)
		put(PERF_RECORD_SAMPLE, WORDS(0xaaaa, 1, 0));
	assert_ok(ring_drain(&fake, &tally, &err), err);
	assert_int_equal(tally.samples, FAKE_WORDS / 4);
}

static void assert_refused(const char *message)
{
	assert_int_equal(ring_drain(&fake, &(struct tally){ 0 }, &err), -1);
	assert_contains(err.text, message);
	start_at(0);
}

static void registers_and_stacks_are_stepped_over(void **state)
{
	struct tally tally = { 0 };
	struct ring ring = fake;

	ring.sample_type = PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
	ring.user_registers = 0x5;
	start_at(8 * (FAKE_WORDS - 3));
	put(PERF_RECORD_SAMPLE, WORDS(PERF_SAMPLE_REGS_ABI_64, 0xa, 0xc, 24, 1, 2, 3, 16));
	put(PERF_RECORD_SAMPLE, WORDS(PERF_SAMPLE_REGS_ABI_NONE, 0));
	assert_ok(ring_drain(&ring, &tally, &err), err);
	assert_int_equal(tally.samples, 2);
	assert_int_equal(tally.most_stack_bytes, 16);
	put(PERF_RECORD_SAMPLE, WORDS(PERF_SAMPLE_REGS_ABI_64, 0xa, 0xc, 8192, 1, 8));
	assert_int_equal(ring_drain(&ring, &tally, &err), -1);
	assert_contains(err.text, "malformed");
}

static void malformed_records_are_refused(void **state)
{
	start_at(0);
	put_sized(PERF_RECORD_COMM, 0, WORDS(1));
	assert_refused("malformed");
	put_sized(PERF_RECORD_COMM, 12, WORDS(1));
	assert_refused("malformed");
	put_sized(PERF_RECORD_COMM, 24, WORDS(1));
	assert_refused("malformed");
	put(PERF_RECORD_SAMPLE, WORDS(0xaaaa, 1));
	assert_refused("malformed");
	put(PERF_RECORD_SAMPLE, WORDS(0xaaaa, 1, UINT64_MAX, 0xb));
	assert_refused("malformed");
	put(PERF_RECORD_LOST, WORDS(77));
	assert_refused("malformed");
	page.data_head = sizeof(data) + 8;
	assert_refused("wrote over");
}

/* The running kernel, with a sample at each page fault. */
static void open_source(struct source *source, struct trial *trial)
{
	struct event_set set = { 0 };

	assert_true(case_parse("sample/sw/1/solo/period1-callchain", &trial->id));
	assert_ok(spec_parse("page-faults:u", NULL, &set.list, &err), err);
	trial->set = &set;
	if (source_open(source, trial, &err))
		print_message("skip: %s\n", err.text);
	trial->set = NULL;
	event_list_free(&set.list);
	if (!source->fd)
		skip();
	assert_ok(source_map(source, &err), err);
	assert_ok(source_ioctl(source, PERF_EVENT_IOC_ENABLE, 0, &err), err);
}

static struct source_reading finish(struct source *source, struct trial *trial)
{
	struct source_reading reading;

	assert_ok(source_verify(source, trial, &err), err);
	assert_ok(source_read(source, &reading, &err), err);
	source_close(source);
	strbuf_free(&trial->note);
	return reading;
}

static void no_real_sample_is_missed_as_the_ring_wraps(void **state)
{
	struct source source = { 0 };
	struct trial trial = { 0 };
	uint64_t count;
	double time;

	open_source(&source, &trial);
	assert_ok(source_work(&source, &trial.timer, 10000, &time, &err), err);
	assert_true(source.ring.page->data_head > 4 * source.ring.size_bytes);
	count = finish(&source, &trial).count;
	assert_int_equal(source.tally.samples, count);
	assert_int_equal(source.tally.lost, 0);
}

static void real_samples_and_losses_add_up_to_the_count(void **state)
{
	struct source source = { 0 };
	struct trial trial = { 0 };
	uint64_t count;

	open_source(&source, &trial);
	work_run(&source.work, &trial.timer, 10000);
	assert_ok(source_drain(&source, &err), err);
	/* Only the next record brings the LOST record out. */
	work_step(&source.work);
	count = finish(&source, &trial).count;
	assert_true(source.tally.lost > 5000);
	assert_int_equal(source.tally.samples + source.tally.lost, count);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(records_are_whole_wherever_the_end_cuts_them),
		cmocka_unit_test(a_ring_that_is_exactly_full_is_read),
		cmocka_unit_test(registers_and_stacks_are_stepped_over),
		cmocka_unit_test(malformed_records_are_refused),
		cmocka_unit_test(no_real_sample_is_missed_as_the_ring_wraps),
		cmocka_unit_test(real_samples_and_losses_add_up_to_the_count),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
