#include "harness/explain/packet.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define ESCAPE '}'
#define ESCAPE_BIT 0x20
#define REPEAT '*'
#define REPEAT_BASE 29
#define TRAILER_LENGTH 3

static unsigned int checksum(const char *bytes, size_t length)
{
	unsigned int sum = 0;

	for (size_t i = 0; i < length; i++)
		sum += (unsigned char)bytes[i];
	return sum & 0xff;
}

/* Gives -1 unless there are two hex digits. Stops at a NUL. */
static int read_byte(const char *hex)
{
	char digits[3] = { 0 };

	if (!isxdigit((unsigned char)hex[0]) || !isxdigit((unsigned char)hex[1]))
		return -1;
	memcpy(digits, hex, 2);
	return (int)strtol(digits, NULL, 16);
}

void packet_format(struct strbuf *out, const char *payload)
{
	strbuf_addf(out, "$%s#%02x", payload, checksum(payload, strlen(payload)));
}

static bool repeat_last(struct strbuf *payload, unsigned char code)
{
	if (!payload->length || code < ' ')
		return false;
	for (int i = 0; i < code - REPEAT_BASE; i++)
		strbuf_addch(payload, payload->data[payload->length - 1]);
	return true;
}

static bool decode(const char *at, const char *end, struct strbuf *payload)
{
	while (at < end && payload->length <= PACKET_SIZE_MAX) {
		char c = *at++;

		if (c == '$' || ((c == ESCAPE || c == REPEAT) && at == end))
			return false;
		if (c == ESCAPE)
			strbuf_addch(payload, (char)(*at++ ^ ESCAPE_BIT));
		else if (c != REPEAT)
			strbuf_addch(payload, c);
		else if (!repeat_last(payload, (unsigned char)*at++))
			return false;
	}
	return payload->length <= PACKET_SIZE_MAX;
}

enum packet_state packet_parse(const char *bytes, size_t length, struct strbuf *payload,
			       size_t *used)
{
	const char *trailer;
	size_t start = 0;

	strbuf_truncate(payload, 0);
	while (start < length && bytes[start] == '+')
		start++;
	if (start < length && bytes[start] != '$')
		return PACKET_DAMAGED;
	trailer = start < length ? memchr(bytes + start, '#', length - start) : NULL;
	if (!trailer || bytes + length - trailer < TRAILER_LENGTH)
		return length > PACKET_SIZE_MAX ? PACKET_DAMAGED : PACKET_PARTIAL;
	start++;
	if (read_byte(trailer + 1) !=
		    (int)checksum(bytes + start, (size_t)(trailer - bytes) - start) ||
	    !decode(bytes + start, trailer, payload))
		return PACKET_DAMAGED;
	*used = (size_t)(trailer - bytes) + TRAILER_LENGTH;
	return PACKET_WHOLE;
}

bool packet_read_word(const char *hex, uint64_t *value)
{
	*value = 0;
	for (size_t i = 0; i < sizeof(*value); i++) {
		int byte = read_byte(hex + 2 * i);

		if (byte < 0)
			return false;
		*value |= (uint64_t)byte << 8 * i;
	}
	return true;
}

void packet_add_word(struct strbuf *out, uint64_t value)
{
	for (size_t i = 0; i < sizeof(value); i++)
		strbuf_addf(out, "%02x", (unsigned int)(value >> 8 * i & 0xff));
}
