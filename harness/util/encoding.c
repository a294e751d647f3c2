#include "harness/util/encoding.h"

#include "common/io.h"
#include "common/text.h"

#include <iconv.h>
#include <string.h>

/* On a failure, @bytes holds the text up to the fault. */
static bool convert_utf16(struct strbuf *bytes)
{
	iconv_t converter = iconv_open("UTF-8", "UTF-16");
	size_t left = bytes->length;
	size_t room = 2 * left;
	AUTO_FREE char *text = xcalloc(room, 1);
	char *in = bytes->data;
	char *out = text;
	bool whole = false;

	if (converter != (iconv_t)-1) {
		whole = iconv(converter, &in, &left, &out, &room) != (size_t)-1;
		iconv_close(converter);
	}
	strbuf_truncate(bytes, 0);
	strbuf_add(bytes, text, (size_t)(out - text));
	return whole;
}

static size_t last_line(const char *text)
{
	size_t line = 1;

	for (; *text; text++)
		line += *text == '\n';
	return line;
}

int encoding_decode(struct strbuf *bytes, const char *path, struct error *err)
{
	const char *text = strbuf_text(bytes);

	if (text_after(text, "\xef\xbb\xbf")) {
		memmove(bytes->data, text + 3, bytes->length - 3);
		strbuf_truncate(bytes, bytes->length - 3);
	} else if ((text_after(text, "\xff\xfe") || text_after(text, "\xfe\xff")) &&
		   !convert_utf16(bytes)) {
		return error_set(err,
				 "%s:%zu: the UTF-16 text is truncated or broken; save it again",
				 path, last_line(strbuf_text(bytes)));
	}
	if (strlen(strbuf_text(bytes)) == bytes->length)
		return 0;
	return error_set(err,
			 "%s:%zu: a NUL byte, so this is damaged, compressed, or UTF-16 without a "
			 "byte order mark; save it as UTF-8 text",
			 path, last_line(bytes->data));
}

int encoding_read_file(const char *path, struct strbuf *text, size_t limit, struct error *err)
{
	return io_read_file(path, text, limit, err) ? -1 : encoding_decode(text, path, err);
}
