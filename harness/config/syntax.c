#include "harness/config/syntax.h"

#include "common/text.h"

#include <string.h>

#define LINE_MAX_BYTES 16384

struct scanner {
	const char *at;
	int line;
	int open_line; /* where the section that we are in began, or 0 */
	struct strbuf *out;
};

/* Drops a BOM, and ends every line with a newline alone. */
static int unify_lines(const struct strbuf *file, struct strbuf *out, int *line, struct error *err)
{
	const char *text = strbuf_text(file);
	size_t line_start = 0;

	if (text_after(text, "\xff\xfe") || text_after(text, "\xfe\xff"))
		return error_set(err, "the file is in UTF-16; save it as UTF-8");
	for (size_t i = text_after(text, "\xef\xbb\xbf") ? 3 : 0; i < file->length; i++) {
		if (!text[i])
			return error_set(err, "a NUL byte; save the file as plain UTF-8 text");
		if (i - line_start > LINE_MAX_BYTES)
			return error_set(err, "the line is longer than the limit of %d bytes",
					 LINE_MAX_BYTES);
		if (text[i] != '\r' && text[i] != '\n') {
			strbuf_addch(out, text[i]);
		} else if (!text_after(text + i, "\r\n")) {
			strbuf_addch(out, '\n');
			line_start = i;
			++*line;
		}
	}
	return 0;
}

static void copy(struct scanner *scanner)
{
	scanner->line += *scanner->at == '\n';
	strbuf_addch(scanner->out, *scanner->at++);
}

static int scan_string(struct scanner *scanner, struct error *err)
{
	char quote = *scanner->at;

	for (copy(scanner); *scanner->at != quote; copy(scanner)) {
		if (!*scanner->at || *scanner->at == '\n')
			return error_set(err, "a string is not closed; add the missing %c", quote);
		if (*scanner->at == '$' && quote == '"')
			strbuf_addch(scanner->out, '\\');
		if (*scanner->at != '\\' || !scanner->at[1])
			continue;
		/* libconfuse would drop the backslash of "\q", and read "\t" as a tab. */
		if (quote == '"' && !strchr("\"\\\n", scanner->at[1]))
			strbuf_addch(scanner->out, '\\');
		copy(scanner);
		if (*scanner->at == '$' && quote == '"')
			strbuf_addch(scanner->out, '\\');
	}
	copy(scanner);
	return 0;
}

static int scan_block_comment(struct scanner *scanner, struct error *err)
{
	const char *end = strstr(scanner->at + 2, "*/");

	if (!end)
		return error_set(err, "a comment is not closed; add the missing */");
	strbuf_addch(scanner->out, ' ');
	while (scanner->at < end + 2) {
		if (*scanner->at == '\n')
			copy(scanner);
		else
			scanner->at++;
	}
	return 0;
}

static int scan_word(struct scanner *scanner, struct error *err)
{
	do {
		/* libconfuse would drop some of these, and keep curly quotes as part of a name. */
		if ((unsigned char)*scanner->at > '~')
			return error_set(err, "a special character outside quotes, such as a curly "
					      "quote or a no-break space; use plain \" and spaces");
		if (strchr("$*+;", *scanner->at))
			return error_set(err,
					 "unexpected %c; remove it, or put the value in quotes",
					 *scanner->at);
		copy(scanner);
	} while (!strchr(" \t\n#\"'={}", *scanner->at));
	return 0;
}

static int unclosed_section(struct scanner *scanner, struct error *err)
{
	scanner->line = scanner->open_line;
	return error_set(err, "this section is not closed; add the missing }");
}

static int scan_token(struct scanner *scanner, struct error *err)
{
	char c = *scanner->at;

	if (c == '"' || c == '\'')
		return scan_string(scanner, err);
	if (text_after(scanner->at, "/*"))
		return scan_block_comment(scanner, err);
	if (c == '#' || text_after(scanner->at, "//")) {
		scanner->at += strcspn(scanner->at, "\n");
		return 0;
	}
	if (!strchr(" \t\n={}", c))
		return scan_word(scanner, err);
	/* libconfuse would take the next line's key for the value. */
	if (c == '=' && strchr("\n#}", scanner->at[1 + strspn(scanner->at + 1, " \t")]))
		return error_set(err, "the value is missing; give one after =, or remove the key");
	if (c == '{' && scanner->open_line)
		return unclosed_section(scanner, err);
	if (c == '{' || c == '}')
		scanner->open_line = c == '{' ? scanner->line : 0;
	copy(scanner);
	return 0;
}

int syntax_clean(const char *path, const struct strbuf *file, struct strbuf *out, struct error *err)
{
	struct scanner scanner = { .line = 1, .out = out };
	struct strbuf text = { 0 };
	int result = unify_lines(file, &text, &scanner.line, err);

	if (!result)
		scanner.line = 1;
	scanner.at = strbuf_text(&text);
	while (!result && *scanner.at)
		result = scan_token(&scanner, err);
	if (!result && scanner.open_line)
		result = unclosed_section(&scanner, err);
	strbuf_free(&text);
	return result ? error_wrap(err, "%s:%d", path, scanner.line) : 0;
}
