/*
 * Writes a site's files. Graphs wait until there are enough for one run of gnuplot, and pages
 * wait for their graphs. The first failure sticks, so those who write pages need not check.
 *
 * Pages and graphs lie one folder below pages/, and each of their links starts with "../".
 */
#ifndef PLOT_WRITER_H
#define PLOT_WRITER_H

#include "plot/graph/graph.h"
#include "plot/outdir.h"

#define GRAPHS_DIR "graphs"

struct waiting_graph;
struct waiting_page;

/* Set the first three fields, which it borrows, and zero the rest. */
struct writer {
	struct outdir *outdir;
	const struct strvec *formats; /* beside SVG: "png", "pdf" */
	struct error *err;

	bool failed;
	struct waiting_graph *graphs;
	size_t graph_count;
	struct waiting_page *pages;
	size_t page_count;
	size_t waiting_bytes;
};

/* @path is relative to pages/. */
void writer_add_file(struct writer *writer, const char *path, const char *text);
/* Puts the graph in @html, and in files under @name, which must be a slug. One name, one graph. */
void writer_add_graph(struct writer *writer, struct strbuf *html, const char *name,
		      const char *title, const struct graph *graph);
/* Takes over @html. @path is relative to pages/, or INDEX_FILE. */
void writer_add_page(struct writer *writer, const char *path, struct strbuf *html);
/* Writes all that waits and frees it. Returns 0 unless anything has failed. */
int writer_flush(struct writer *writer);

#endif
