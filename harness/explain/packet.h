/* The framing of gdb's remote protocol: "$PAYLOAD#CHECKSUM", with acknowledgements between. */
#ifndef HARNESS_EXPLAIN_PACKET_H
#define HARNESS_EXPLAIN_PACKET_H

#include "common/strbuf.h"

#define PACKET_SIZE_MAX (64 << 10)

enum packet_state {
	PACKET_WHOLE,
	PACKET_PARTIAL, /* more bytes are needed */
	PACKET_DAMAGED, /* which includes one larger than PACKET_SIZE_MAX */
};

/* Appends a packet. @payload must not hold any of "$#}*". */
void packet_format(struct strbuf *out, const char *payload);

/*
 * Decodes the first packet in @bytes into @payload, replacing what that held. For a
 * whole packet, @used is how many bytes it and the acknowledgements before it took.
 */
enum packet_state packet_parse(const char *bytes, size_t length, struct strbuf *payload,
			       size_t *used);

/* Reads the 16 hex digits at @hex as a little-endian register or memory word. */
bool packet_read_word(const char *hex, uint64_t *value);
void packet_add_word(struct strbuf *out, uint64_t value);

#endif
