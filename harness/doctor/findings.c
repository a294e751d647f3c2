#include "harness/doctor/doctor.h"

#include "common/wrap.h"

#include <stdlib.h>

#define TOPIC_COLUMNS 17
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

static void add_line(struct strbuf *out, const char *grade, const char *topic, const char *text)
{
	char *lead = xasprintf("  %-6s%-*s", grade, TOPIC_COLUMNS, topic);

	wrap_add(out, &(struct wrap){ lead, NULL, LINE_COLUMNS }, text);
	free(lead);
}

void findings_format(const struct findings *findings, const char *title, struct strbuf *out)
{
	static const char *const grades[] = { "ok", "note", "no" };

	strbuf_addf(out, "%s\n", title);
	for (size_t i = 0; i < findings->count; i++) {
		const struct finding *finding = &findings->items[i];

		add_line(out, grades[finding->grade], finding->topic, finding->text);
		if (finding->remedy)
			add_line(out, "", "            fix:", finding->remedy);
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
