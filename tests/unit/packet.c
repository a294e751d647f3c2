#include "harness/explain/packet.h"
#include "tests/lib/unit.h"

static enum packet_state parse(const char *bytes, const char *payload)
{
	struct strbuf found = { 0 };
	size_t used = 0;
	enum packet_state state = packet_parse(bytes, strlen(bytes), &found, &used);

	if (state == PACKET_WHOLE) {
		assert_string_equal(strbuf_text(&found), payload);
		assert_int_equal(used, strchr(bytes, '#') + 3 - bytes);
	}
	strbuf_free(&found);
	return state;
}

static void whole_packets_are_decoded(void **state)
{
	assert_int_equal(parse("++$OK#9a$next", "OK"), PACKET_WHOLE);
	assert_int_equal(parse("$#00", ""), PACKET_WHOLE);
	assert_int_equal(parse("$0* #7a", "0000"), PACKET_WHOLE);
	assert_int_equal(parse("$}\x03#80", "#"), PACKET_WHOLE);
}

static void every_beginning_of_a_packet_is_partial(void **state)
{
	struct strbuf bytes = { 0 };

	strbuf_addch(&bytes, '+');
	packet_format(&bytes, "T05thread:01;");
	assert_int_equal(parse(bytes.data, "T05thread:01;"), PACKET_WHOLE);
	while (bytes.length) {
		strbuf_truncate(&bytes, bytes.length - 1);
		assert_int_equal(parse(bytes.data, NULL), PACKET_PARTIAL);
	}
	strbuf_free(&bytes);
}

static void damage_is_refused(void **state)
{
	static const char *const cases[] = { "$OK#9b", "$OK#zz", "-", "OK#9a", "$* #4a", "$}#7d" };
	struct strbuf endless = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_int_equal(parse(cases[i], NULL), PACKET_DAMAGED);
	strbuf_addf(&endless, "$%*s", PACKET_SIZE_MAX, "");
	assert_int_equal(parse(endless.data, NULL), PACKET_DAMAGED);
	strbuf_free(&endless);
}

static void words_are_little_endian(void **state)
{
	struct strbuf hex = { 0 };
	uint64_t word;

	packet_add_word(&hex, 0xffffffff81000010);
	assert_string_equal(hex.data, "10000081ffffffff");
	assert_true(packet_read_word(hex.data, &word));
	assert_int_equal(word, 0xffffffff81000010);
	assert_false(packet_read_word("10000081f", &word));
	assert_false(packet_read_word("xxxxxxxxxxxxxxxx", &word));
	strbuf_free(&hex);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(whole_packets_are_decoded),
		cmocka_unit_test(every_beginning_of_a_packet_is_partial),
		cmocka_unit_test(damage_is_refused),
		cmocka_unit_test(words_are_little_endian),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
