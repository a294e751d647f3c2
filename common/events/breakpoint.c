#include "common/events/breakpoint.h"

#include <ctype.h>
#include <linux/hw_breakpoint.h>
#include <string.h>

static int parse_access(struct parser *parser, struct perf_event_attr *attr)
{
	static const char letters[] = "rwx";
	const char *letter;

	attr->bp_type = 0;
	while (*parser->at && (letter = strchr(letters, *parser->at))) {
		/* HW_BREAKPOINT_R, _W and _X are the bits in this order. */
		unsigned int bit = 1U << (letter - letters);

		if (attr->bp_type & bit)
			return parser_fail(parser, parser->at, "\"%c\" is given twice; drop one",
					   *letter);
		attr->bp_type |= bit;
		if (attr->bp_type > HW_BREAKPOINT_X)
			return parser_fail(parser, parser->at,
					   "a breakpoint is on data or on code; use r, w, rw or x");
		parser->at++;
	}
	return 0;
}

int breakpoint_parse(struct parser *parser, struct perf_event_attr *attr)
{
	uint64_t address, length = 0;

	if (parser_number(parser, "an address, as in mem:0x1000/8:w", &address))
		return -1;
	if (parser->at[0] == '/' && isdigit((unsigned char)parser->at[1])) {
		const char *at = ++parser->at;

		if (parser_number(parser, "a length", &length))
			return -1;
		if (length < HW_BREAKPOINT_LEN_1 || length > HW_BREAKPOINT_LEN_8)
			return parser_fail(parser, at, "a breakpoint covers from 1 to 8 bytes");
	}
	attr->type = PERF_TYPE_BREAKPOINT;
	attr->bp_type = HW_BREAKPOINT_RW;
	if (parser->at[0] == ':' && strspn(parser->at + 1, "rwx")) {
		parser->at++;
		if (parse_access(parser, attr))
			return -1;
	}
	if (!length)
		length = attr->bp_type == HW_BREAKPOINT_X ? sizeof(long) : HW_BREAKPOINT_LEN_4;
	attr->bp_addr = address;
	attr->bp_len = length;
	return 0;
}
