/* Packets from QEMU's gdb stub. */
#include "harness/explain/packet.h"
#include "tests/fuzz/fuzz.h"

static void read_packets(const char *bytes, size_t length)
{
	struct strbuf payload = { 0 };
	uint64_t word;
	size_t used;

	while (packet_parse(bytes, length, &payload, &used) == PACKET_WHOLE) {
		assert(used && used <= length && payload.length <= PACKET_SIZE_MAX);
		packet_read_word(strbuf_text(&payload), &word);
		assert(packet_parse(bytes, used - 1, &payload, &used) == PACKET_PARTIAL);
		bytes += used;
		length -= used;
	}
	strbuf_free(&payload);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *body = xstrndup((const char *)data, size);
	struct strbuf framed = { 0 };

	read_packets((const char *)data, size);
	/* With a right checksum, every input reaches the decoder. */
	packet_format(&framed, body);
	read_packets(framed.data, framed.length);
	strbuf_free(&framed);
	free(body);
	return 0;
}
