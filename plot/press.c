#include "plot/press.h"

#include "common/io.h"
#include "harness/util/file.h"
#include "harness/util/interrupt.h"
#include "plot/graph/gnuplot.h"
#include "plot/graph/script.h"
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

static char *graph_path(const struct press *press, const char *name, const char *extension)
{
	return xasprintf("%s/" PAGES_DIR "/" GRAPHS_DIR "/%s.%s", press->outdir->draft.path, name,
			 extension);
}

static void list_graph_file(struct press *press, const char *name, const char *extension)
{
	strvec_pushf(&press->outdir->files, GRAPHS_DIR "/%s.%s", name, extension);
}

static void write_text(struct press *press, const char *path, const char *text)
{
	char *parent = path_parent(path);

	press->failed = press->failed || interrupt_check(press->err) ||
			(!dir_exists(parent) && dir_make(parent, press->err)) ||
			file_write(path, text, strlen(text), press->err);
	free(parent);
}

void press_add_file(struct press *press, const char *path, const char *text)
{
	char *full = xasprintf("%s/" PAGES_DIR "/%s", press->outdir->draft.path, path);

	strvec_push(&press->outdir->files, path);
	write_text(press, full, text);
	free(full);
}

/* Empties @text. */
static void add_graph_file(struct press *press, const char *name, const char *extension,
			   struct strbuf *text)
{
	char *path = graph_path(press, name, extension);

	list_graph_file(press, name, extension);
	write_text(press, path, strbuf_text(text));
	strbuf_free(text);
	free(path);
}

static void queue_graph(struct press *press, const char *name, const struct graph *graph,
			const struct layout *layout)
{
	struct waiting_graph *waiting = ARRAY_PUSH(press->graphs, press->graph_count);
	struct strbuf text = { 0 };

	script_format(&text, name, graph, layout);
	add_graph_file(press, name, "gp", &text);
	script_format_data(&text, graph);
	add_graph_file(press, name, "csv", &text);
	waiting->name = xstrdup(name);
	svg_format_head(&waiting->head, layout, layout->heading, false);
	svg_format_tail(&waiting->tail, graph, layout);
	press->waiting_bytes += waiting->tail.length;
}

void press_add_graph(struct press *press, struct strbuf *html, const char *name, const char *title,
		     const struct graph *graph)
{
	char *script = graph_path(press, name, "gp");
	struct layout layout;

	layout_graph(&layout, graph);
	svg_format_head(html, &layout, title, true);
	strbuf_addf(html, "%c%s%c", MARK, name, MARK);
	if (!press->failed && !file_exists(script))
		queue_graph(press, name, graph, &layout);
	layout_free(&layout);
	free(script);
}

void press_add_page(struct press *press, const char *path, struct strbuf *html)
{
	press->waiting_bytes += html->length;
	*ARRAY_PUSH(press->pages, press->page_count) =
		(struct waiting_page){ xstrdup(path), strbuf_detach(html) };
	if (press->graph_count >= BATCH_GRAPHS || press->waiting_bytes >= BATCH_BYTES)
		press_flush(press);
}

static void finish_graph(struct press *press, struct waiting_graph *graph, const char *format)
{
	char *path = graph_path(press, graph->name, format);
	struct strbuf drawn = { 0 };

	if (gnuplot_read(path, &drawn, press->err)) {
		press->failed = true;
	} else if (strcmp(format, "svg")) {
		list_graph_file(press, graph->name, format);
	} else if (svg_add_drawing(&graph->head, drawn.data)) {
		strbuf_addstr(&graph->head, graph->tail.data);
		/* Some file systems flush a file that is truncated and written again. */
		remove(path);
		add_graph_file(press, graph->name, format, &graph->head);
	} else {
		error_set(press->err, "gnuplot wrote %s, which is not well-formed SVG", path);
		press->failed = true;
	}
	strbuf_free(&drawn);
	free(path);
}

static void draw_graphs(struct press *press, const char *format)
{
	char *dir = path_join(press->outdir->draft.path, PAGES_DIR "/" GRAPHS_DIR);
	struct strvec names = { 0 };

	for (size_t i = 0; i < press->graph_count; i++)
		strvec_push(&names, press->graphs[i].name);
	if (names.count && !press->failed)
		press->failed = gnuplot_draw(dir, &names, format, press->err);
	for (size_t i = 0; i < names.count && !press->failed; i++)
		finish_graph(press, &press->graphs[i], format);
	strvec_free(&names);
	free(dir);
}

/* Graphs stand in the page itself, so that they follow its colours and answer to hovering. */
static void insert_graph(struct press *press, struct strbuf *out, const char *name)
{
	char *path = graph_path(press, name, "svg");
	struct strbuf svg = { 0 };

	press->failed = io_read_file(path, &svg, GRAPH_FILE_MAX, press->err);
	/* The page has its own first line. */
	strbuf_addstr(out, strchrnul(strbuf_text(&svg), '\n'));
	strbuf_free(&svg);
	free(path);
}

static void insert_graphs(struct press *press, struct strbuf *out, char *html)
{
	static const char marks[] = { MARK, '\0' };

	for (bool is_name = false; html && !press->failed; is_name = !is_name) {
		const char *piece = strsep(&html, marks);

		if (is_name)
			insert_graph(press, out, piece);
		else
			strbuf_addstr(out, piece);
	}
}

/* The front page lies above pages/, where all others lie below it. */
static void write_index(struct press *press, const char *html)
{
	static const char upward[] = "=\"../";
	char *path = path_join(press->outdir->draft.path, INDEX_FILE);
	struct strbuf out = { 0 };

	for (const char *link; (link = strstr(html, upward)); html = link + strlen(upward)) {
		strbuf_add(&out, html, (size_t)(link - html));
		strbuf_addstr(&out, "=\"" PAGES_DIR "/");
	}
	strbuf_addstr(&out, html);
	write_text(press, path, out.data);
	strbuf_free(&out);
	free(path);
}

static void finish_page(struct press *press, const struct waiting_page *page)
{
	struct strbuf html = { 0 };

	insert_graphs(press, &html, page->html);
	if (strcmp(page->path, INDEX_FILE))
		press_add_file(press, page->path, strbuf_text(&html));
	else
		write_index(press, strbuf_text(&html));
	strbuf_free(&html);
}

int press_flush(struct press *press)
{
	draw_graphs(press, "svg");
	for (size_t i = 0; i < press->formats->count; i++)
		draw_graphs(press, press->formats->items[i]);
	for (size_t i = 0; i < press->graph_count; i++) {
		free(press->graphs[i].name);
		strbuf_free(&press->graphs[i].head);
		strbuf_free(&press->graphs[i].tail);
	}
	for (size_t i = 0; i < press->page_count; i++) {
		finish_page(press, &press->pages[i]);
		free(press->pages[i].path);
		free(press->pages[i].html);
	}
	free(press->graphs);
	free(press->pages);
	*press = (struct press){ press->outdir, press->formats, press->err, press->failed };
	return press->failed ? -1 : 0;
}
