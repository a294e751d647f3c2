#include "harness/util/progress.h"

#include "common/io.h"
#include "common/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define REDRAW_SECONDS 0.1
#define LOG_SECONDS 60
#define ERASE_LINE "\r\033[K"

void progress_open(struct progress *progress, FILE *stream)
{
	*progress = (struct progress){
		.stream = stream,
		.live = isatty(fileno(stream)) && !text_equal(getenv("TERM"), "dumb"),
		.logged_at = io_now_seconds(),
	};
}

void progress_context(struct progress *progress, const char *fmt, ...)
{
	va_list args;

	if (!progress)
		return;
	va_start(args, fmt);
	vsnprintf(progress->context, sizeof(progress->context), fmt, args);
	va_end(args);
}

static int terminal_width(FILE *stream)
{
	struct winsize size;

	return !ioctl(fileno(stream), TIOCGWINSZ, &size) && size.ws_col ? size.ws_col : 80;
}

static bool is_log_due(const struct progress *progress)
{
	return progress->logged_at > 0 && !progress->shared &&
	       io_now_seconds() - progress->logged_at >= LOG_SECONDS;
}

void progress_status(struct progress *progress, const char *fmt, ...)
{
	char line[1024];
	va_list args;
	size_t used;
	char *shown;

	if (!progress || (!progress->live && !is_log_due(progress)))
		return;
	used = (size_t)snprintf(line, sizeof(line), "%s%s", progress->context,
				progress->context[0] ? " " : "");
	va_start(args, fmt);
	vsnprintf(line + used, sizeof(line) - used, fmt, args);
	va_end(args);
	if (!progress->live) {
		progress_note(progress, "%s", line);
		return;
	}
	shown = text_printable(line);
	/* A line that wraps cannot be erased. */
	fprintf(progress->stream, ERASE_LINE "%.*s", terminal_width(progress->stream) - 1, shown);
	fflush(progress->stream);
	free(shown);
	progress->drawn = true;
	progress->drawn_at = io_now_seconds();
}

void progress_count(struct progress *progress, const char *label, size_t done, size_t total,
		    double started)
{
	double now = io_now_seconds();

	if (!progress || (progress->drawn && now - progress->drawn_at < REDRAW_SECONDS))
		return;
	if (!done || done > total)
		progress_status(progress, "%s: %zu/%zu", label, done, total);
	else
		progress_status(
			progress, "%s: %zu/%zu, %s left", label, done, total,
			progress_duration((now - started) / (double)done * (double)(total - done)));
}

void progress_note(struct progress *progress, const char *fmt, ...)
{
	struct strbuf out = { 0 };
	va_list args;
	char *text;
	char *rest;

	if (!progress)
		return;
	va_start(args, fmt);
	text = xvasprintf(fmt, args);
	va_end(args);
	if (progress->shared)
		strbuf_addstr(&out, ERASE_LINE);
	for (rest = text; rest;) {
		char *line = strsep(&rest, "\n");
		char *shown;

		for (char *c = line; *c; c++) {
			if (*c == '\t' || *c == '\r')
				*c = ' ';
		}
		shown = text_printable(line);
		strbuf_addf(&out, "%s\n", shown);
		free(shown);
	}
	progress_clear(progress);
	/* One write, so that workers side by side do not mix their lines. */
	fputs(strbuf_text(&out), progress->stream);
	fflush(progress->stream);
	if (progress->logged_at > 0)
		progress->logged_at = io_now_seconds();
	strbuf_free(&out);
	free(text);
}

void progress_clear(struct progress *progress)
{
	if (!progress || !progress->drawn)
		return;
	fputs(ERASE_LINE, progress->stream);
	fflush(progress->stream);
	progress->drawn = false;
}

const char *progress_duration(double seconds)
{
	static char text[48];
	long whole = (long)(seconds + 0.5);

	if (whole < 60)
		snprintf(text, sizeof(text), "%ld s", whole);
	else if (whole < 3600)
		snprintf(text, sizeof(text), "%ld min %ld s", whole / 60, whole % 60);
	else
		snprintf(text, sizeof(text), "%ld h %ld min", whole / 3600, whole % 3600 / 60);
	return text;
}
