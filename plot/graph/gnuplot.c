#include "plot/graph/gnuplot.h"

#include "common/io.h"
#include "common/text.h"
#include "harness/util/proc.h"

#include <string.h>
#include <unistd.h>

/* One graph takes milliseconds, but the first PNG may have to wait for a font cache. */
#define SILENCE_SECONDS 30
#define DRAWING_MAX (256 << 20)
#define TRAILER_MAX 16

static void format_commands(struct strbuf *out, const struct strvec *names, const char *format)
{
	strbuf_addf(out, "format = \"%s\"\nset print \"-\"\n", format);
	for (size_t i = 0; i < names->count; i++)
		strbuf_addf(out, "reset\nload \"%s.gp\"\nprint \"\"\n", names->items[i]);
}

static int wait_for(struct proc *proc, const struct strvec *names, struct error *err)
{
	struct strbuf done = { 0 }; /* a line end for each graph */
	struct strbuf errors = { 0 };
	enum proc_event event;
	const char *graph;
	int result = -1;

	do {
		event = proc_read(proc, &done, &errors, SILENCE_SECONDS, err);
	} while (event == PROC_OUTPUT && done.length + errors.length < DRAWING_MAX);
	graph = names->items[MIN(done.length, names->count - 1)];
	strbuf_rtrim(&errors);
	if (event == PROC_SILENT || event == PROC_OUTPUT)
		error_set(err, "gnuplot hangs on the graph %s; check that \"gnuplot -V\" works",
			  graph);
	else if (event == PROC_ENDED && proc->status)
		error_set(err, "gnuplot %s at the graph %s; version 5.2 or later is needed%s%s",
			  proc_describe_status(proc->status), graph, errors.length ? "\n" : "",
			  proc_tail(strbuf_text(&errors), 5));
	else if (event == PROC_ENDED)
		result = 0;
	strbuf_free(&done);
	strbuf_free(&errors);
	return result;
}

int gnuplot_draw(const char *dir, const struct strvec *names, const char *format, struct error *err)
{
	/* The user's start-up file, search path and locale must not change a graph. */
	struct proc_spec spec = {
		.argv = ARGV("gnuplot", "--default-settings", "/dev/stdin"),
		.env = ARGV("LC_ALL=C", "GNUPLOT_LIB", "GNUTERM=unknown"),
		.dir = dir,
		.package = "gnuplot-nox",
	};
	struct strbuf commands = { 0 };
	struct proc proc = { 0 };
	int result;

	format_commands(&commands, names, format);
	spec.stdin_fd = proc_input(commands.data, commands.length, err);
	strbuf_free(&commands);
	if (spec.stdin_fd < 0)
		return -1;
	result = proc_start(&proc, &spec, err);
	if (!result)
		result = wait_for(&proc, names, err);
	proc_stop(&proc);
	close(spec.stdin_fd);
	return result;
}

int gnuplot_read(const char *path, struct strbuf *out, struct error *err)
{
	const char *trailer = text_ends_with(path, ".svg") ? "</svg>" :
			      text_ends_with(path, ".png") ? "IEND\xae\x42\x60\x82" :
							     "%%EOF";
	size_t tail;

	if (io_read_file(path, out, DRAWING_MAX, err))
		return error_wrap(err, "gnuplot drew nothing");
	tail = MIN(out->length, TRAILER_MAX);
	if (!memmem(strbuf_text(out) + out->length - tail, tail, trailer, strlen(trailer)))
		return error_set(err, "gnuplot left %s unfinished; is the disk full?", path);
	return 0;
}
