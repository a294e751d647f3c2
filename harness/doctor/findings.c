#include "harness/doctor/doctor.h"

#include <stdlib.h>
#include <string.h>

#define TOPIC_COLUMNS 17
#define TEXT_INDENT (8 + TOPIC_COLUMNS)
#define LINE_COLUMNS 100

void findings_add(struct findings *findings, const char *topic, enum grade grade, const char *fmt,
		  ...)
{
	struct finding *finding = ARRAY_PUSH(findings->items, findings->count);
	va_list args;

	finding->topic = topic;
	finding->grade = grade;
	va_start(args, fmt);
	finding->text = xvasprintf(fmt, args);
	va_end(args);
}

void findings_remedy(struct findings *findings, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	findings->items[findings->count - 1].remedy = xvasprintf(fmt, args);
	va_end(args);
}

/* A command in quotes is one word, so that it can be copied from one line. */
static size_t word_length(const char *text)
{
	const char *quote = *text == '"' ? strchr(text + 1, '"') : NULL;
	size_t quoted = quote ? (size_t)(quote - text) : 0;

	return quoted + strcspn(text + quoted, " \n");
}

static void add_wrapped(struct strbuf *out, const char *text)
{
	size_t column = TEXT_INDENT;

	while (*text) {
		size_t length = word_length(text);

		if (column > TEXT_INDENT && column + length > LINE_COLUMNS) {
			strbuf_rtrim(out);
			strbuf_addf(out, "\n%*s", TEXT_INDENT, "");
			column = TEXT_INDENT;
		}
		strbuf_addf(out, "%.*s ", (int)length, text);
		column += length + 1;
		text += length + strspn(text + length, " \n");
	}
	strbuf_rtrim(out);
	strbuf_addch(out, '\n');
}

void findings_format(const struct findings *findings, const char *title, struct strbuf *out)
{
	static const char *const grades[] = { "ok", "note", "no" };

	strbuf_addf(out, "%s\n", title);
	for (size_t i = 0; i < findings->count; i++) {
		const struct finding *finding = &findings->items[i];

		strbuf_addf(out, "  %-6s%-*s", grades[finding->grade], TOPIC_COLUMNS,
			    finding->topic);
		add_wrapped(out, finding->text);
		if (finding->remedy) {
			strbuf_addf(out, "%*s", TEXT_INDENT, "fix: ");
			add_wrapped(out, finding->remedy);
		}
	}
}

void findings_free(struct findings *findings)
{
	for (size_t i = 0; i < findings->count; i++) {
		free(findings->items[i].text);
		free(findings->items[i].remedy);
	}
	free(findings->items);
	*findings = (struct findings){ 0 };
}
