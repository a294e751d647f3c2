#include "plot/writer.h"

#include "common/io.h"
#include "harness/util/file.h"
#include "harness/util/interrupt.h"
#include "plot/graph/gnuplot.h"
#include "plot/graph/script.h"
#include "plot/graph/spots.h"
#include "plot/graph/svg.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BATCH_GRAPHS 1000
#define BATCH_BYTES (16 << 20)
#define GRAPH_FILE_MAX (256 << 20)
/* Stands on both sides of a graph's name in a waiting page. Escaped text never holds it. */
#define MARK '\001'

struct waiting_graph {
	char *name;
	struct strbuf head;
	struct strbuf tail;
};

struct waiting_page {
	char *path;
	char *html;
};

static char *graph_path(const struct writer *writer, const char *name, const char *extension)
{
	return xasprintf("%s/" PAGES_DIR "/" GRAPHS_DIR "/%s.%s", writer->outdir->draft.path, name,
			 extension);
}

static void list_graph_file(struct writer *writer, const char *name, const char *extension)
{
	strvec_pushf(&writer->outdir->files, GRAPHS_DIR "/%s.%s", name, extension);
}

static void write_text(struct writer *writer, const char *path, const char *text)
{
	char *parent = path_parent(path);

	writer->failed = writer->failed || interrupt_check(writer->err) ||
			 (!dir_exists(parent) && dir_make(parent, writer->err)) ||
			 file_write(path, text, strlen(text), writer->err);
	free(parent);
}

void writer_add_file(struct writer *writer, const char *path, const char *text)
{
	char *full = xasprintf("%s/" PAGES_DIR "/%s", writer->outdir->draft.path, path);

	strvec_push(&writer->outdir->files, path);
	write_text(writer, full, text);
	free(full);
}

/* Empties @text. */
static void add_graph_file(struct writer *writer, const char *name, const char *extension,
			   struct strbuf *text)
{
	char *path = graph_path(writer, name, extension);

	list_graph_file(writer, name, extension);
	write_text(writer, path, strbuf_text(text));
	strbuf_free(text);
	free(path);
}

static void queue_graph(struct writer *writer, const char *name, const struct graph *graph,
			const struct layout *layout)
{
	struct waiting_graph *waiting = ARRAY_PUSH(writer->graphs, writer->graph_count);
	struct strbuf text = { 0 };

	script_format(&text, name, graph, layout);
	add_graph_file(writer, name, "gp", &text);
	script_format_data(&text, graph);
	add_graph_file(writer, name, "csv", &text);
	waiting->name = xstrdup(name);
	svg_format_head(&waiting->head, layout, layout->heading, false);
	spots_format(&waiting->tail, graph, layout);
	strbuf_addstr(&waiting->tail, "</svg>\n");
	writer->waiting_bytes += waiting->tail.length;
}

void writer_add_graph(struct writer *writer, struct strbuf *html, const char *name,
		      const char *title, const struct graph *graph)
{
	char *script = graph_path(writer, name, "gp");
	struct layout layout;

	layout_graph(&layout, graph);
	svg_format_head(html, &layout, title, true);
	strbuf_addf(html, "%c%s%c", MARK, name, MARK);
	if (!writer->failed && !file_exists(script))
		queue_graph(writer, name, graph, &layout);
	layout_free(&layout);
	free(script);
}

void writer_add_page(struct writer *writer, const char *path, struct strbuf *html)
{
	writer->waiting_bytes += html->length;
	*ARRAY_PUSH(writer->pages, writer->page_count) =
		(struct waiting_page){ xstrdup(path), strbuf_detach(html) };
	if (writer->graph_count >= BATCH_GRAPHS || writer->waiting_bytes >= BATCH_BYTES)
		writer_flush(writer);
}

static void finish_graph(struct writer *writer, struct waiting_graph *graph, const char *format)
{
	char *path = graph_path(writer, graph->name, format);
	struct strbuf drawn = { 0 };

	if (gnuplot_read(path, &drawn, writer->err)) {
		writer->failed = true;
	} else if (strcmp(format, "svg")) {
		list_graph_file(writer, graph->name, format);
	} else if (svg_add_drawing(&graph->head, &drawn)) {
		strbuf_addstr(&graph->head, graph->tail.data);
		/* Some file systems flush a file that is truncated and written again. */
		remove(path);
		add_graph_file(writer, graph->name, format, &graph->head);
	} else {
		error_set(writer->err, "gnuplot wrote %s, which is not well-formed SVG", path);
		writer->failed = true;
	}
	strbuf_free(&drawn);
	free(path);
}

static void draw_graphs(struct writer *writer, const char *format)
{
	char *dir = path_join(writer->outdir->draft.path, PAGES_DIR "/" GRAPHS_DIR);
	struct strvec names = { 0 };

	for (size_t i = 0; i < writer->graph_count; i++)
		strvec_push(&names, writer->graphs[i].name);
	if (names.count && !writer->failed)
		writer->failed = gnuplot_draw(dir, &names, format, writer->err);
	for (size_t i = 0; i < names.count && !writer->failed; i++)
		finish_graph(writer, &writer->graphs[i], format);
	strvec_free(&names);
	free(dir);
}

/* Graphs stand in the page itself, so that they follow its colours and answer to hovering. */
static void insert_graph(struct writer *writer, struct strbuf *out, const char *name)
{
	char *path = graph_path(writer, name, "svg");
	struct strbuf svg = { 0 };

	writer->failed = io_read_file(path, &svg, GRAPH_FILE_MAX, writer->err);
	/* The page has its own first line. */
	strbuf_addstr(out, strchrnul(strbuf_text(&svg), '\n'));
	strbuf_free(&svg);
	free(path);
}

static void insert_graphs(struct writer *writer, struct strbuf *out, char *html)
{
	static const char marks[] = { MARK, '\0' };

	for (bool is_name = false; html && !writer->failed; is_name = !is_name) {
		const char *piece = strsep(&html, marks);

		if (is_name)
			insert_graph(writer, out, piece);
		else
			strbuf_addstr(out, piece);
	}
}

/* The front page lies above pages/, where all others lie below it. */
static void write_index(struct writer *writer, const char *html)
{
	static const char upward[] = "=\"../";
	char *path = path_join(writer->outdir->draft.path, INDEX_FILE);
	struct strbuf out = { 0 };

	for (const char *link; (link = strstr(html, upward)); html = link + strlen(upward)) {
		strbuf_add(&out, html, (size_t)(link - html));
		strbuf_addstr(&out, "=\"" PAGES_DIR "/");
	}
	strbuf_addstr(&out, html);
	write_text(writer, path, out.data);
	strbuf_free(&out);
	free(path);
}

static void finish_page(struct writer *writer, const struct waiting_page *page)
{
	struct strbuf html = { 0 };

	insert_graphs(writer, &html, page->html);
	if (strcmp(page->path, INDEX_FILE))
		writer_add_file(writer, page->path, strbuf_text(&html));
	else
		write_index(writer, strbuf_text(&html));
	strbuf_free(&html);
}

int writer_flush(struct writer *writer)
{
	draw_graphs(writer, "svg");
	for (size_t i = 0; i < writer->formats->count; i++)
		draw_graphs(writer, writer->formats->items[i]);
	for (size_t i = 0; i < writer->graph_count; i++) {
		free(writer->graphs[i].name);
		strbuf_free(&writer->graphs[i].head);
		strbuf_free(&writer->graphs[i].tail);
	}
	for (size_t i = 0; i < writer->page_count; i++) {
		finish_page(writer, &writer->pages[i]);
		free(writer->pages[i].path);
		free(writer->pages[i].html);
	}
	free(writer->graphs);
	free(writer->pages);
	*writer = (struct writer){ writer->outdir, writer->formats, writer->err, writer->failed };
	return writer->failed ? -1 : 0;
}
