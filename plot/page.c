#include "plot/page.h"

#include "common/version.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* On the front page this becomes pages/../index.html, which is the same page. */
#define FRONT_URL "../../" INDEX_FILE

void page_open(struct page *page, const char *title)
{
	page_addf(page,
		  "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n" GENERATOR_TAG
		  "\n"
		  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
		  "<title>%s · perfcost</title>\n"
		  "<link rel=\"icon\" href=\"data:,\">\n"
		  "<link rel=\"stylesheet\" href=\"../" STYLE_PATH "\">\n"
		  "<script defer src=\"../" SCRIPT_PATH "\"></script>\n"
		  "<header><nav><a class=\"brand\" href=\"" FRONT_URL "\">perfcost</a>\n"
		  "<a href=\"" FRONT_URL "#kernels\">Kernels</a>\n"
		  "<a href=\"" FRONT_URL "#cases\">Cases</a>\n"
		  "<a href=\"" FRONT_URL "#key\">Key</a></nav></header>\n"
		  "<main>\n<h1>%s</h1>\n",
		  title, title);
}

void page_close(struct page *page, const char *path_fmt, ...)
{
	va_list args;
	char *path;

	va_start(args, path_fmt);
	path = xvasprintf(path_fmt, args);
	va_end(args);
	page_addf(page,
		  "</main>\n<footer>Written by perfcost " PERFCOST_VERSION ".</footer>\n</html>\n");
	writer_add_page(page->writer, path, &page->html);
	free(path);
}

static void add_download(struct page *page, const char *name, const char *extension,
			 const char *text)
{
	page_addf(page, " <a download href=\"../" GRAPHS_DIR "/%s.%s\">%s</a>", name, extension,
		  text);
}

/* The style sheet shows one of the two. Scaled down, the wide one could not be read. */
static void add_narrow_twin(struct page *page, const struct figure *figure)
{
	char *name = xasprintf("%s@narrow", figure->name);
	struct graph twin = figure->graph;

	twin.narrow = true;
	writer_add_graph(page->writer, &page->html, name, figure->title, &twin);
	free(name);
}

static void add_figure(struct page *page, const struct figure *figure)
{
	const struct strvec *formats = page->writer->formats;

	page_addf(page, "<figure%s><figcaption>",
		  figure->graph.kind == GRAPH_HEAT ? " class=wide" : "");
	if (figure->link)
		page_addf(page, "<a href=\"%s\">%s</a>", figure->link, figure->title);
	else
		page_addf(page, "<b>%s</b>", figure->title);
	if (figure->remark)
		page_addf(page, " <span>%s</span>", figure->remark);
	page_addf(page, "</figcaption>\n<div class=\"drawing\">");
	writer_add_graph(page->writer, &page->html, figure->name, figure->title, &figure->graph);
	if (figure->graph.kind == GRAPH_HEAT)
		add_narrow_twin(page, figure);
	page_addf(page, "</div><p class=\"files\">");
	add_download(page, figure->name, "csv", "data");
	add_download(page, figure->name, "gp", "gnuplot");
	add_download(page, figure->name, "svg", "svg");
	for (size_t i = 0; i < formats->count; i++)
		add_download(page, figure->name, formats->items[i], formats->items[i]);
	page_addf(page, "</p></figure>\n");
}

void page_add_figure(struct page *page, struct figure *figure)
{
	if (!figure->graph.heading)
		figure->graph.heading = xstrdup(figure->title);
	if (figure->graph.count)
		add_figure(page, figure);
	graph_free(&figure->graph);
	free(figure->name);
	free(figure->title);
	free(figure->link);
	free(figure->remark);
}

void page_open_track(struct page *page, const struct track *track)
{
	page_addf(page, "<section id=\"%s\">\n<h2>%s</h2>\n", track->slug.text, track->title);
}

void page_add_track_links(struct page *page,
			  bool (*shown)(const struct track *track, const char *word),
			  const char *word)
{
	const struct model *model = page->model;
	struct strbuf links = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < model->track_count; i++) {
		const struct track *track = &model->tracks[i];

		if (!shown(track, word))
			continue;
		markup_addf(&links, "<a href=\"#%s\">%s</a>\n", track->slug.text, track->title);
		count++;
	}
	if (count > 1)
		strbuf_addf(&page->html, "<nav class=\"chips\">\n%s</nav>\n", links.data);
	strbuf_free(&links);
}

char *page_case_url(const struct track *track, const struct history *history)
{
	return xasprintf("../" CASE_PATH "#%s", history->slug.text, track->slug.text);
}

char *page_kernel_url(const struct track *track, size_t kernel)
{
	return xasprintf("../" KERNEL_PATH, track->slug.text, track->kernels[kernel].slug.text);
}

static void add_link(struct page *page, char *url, const char *text)
{
	page_addf(page, "<a href=\"%s\">%s</a>", url, text);
	free(url);
}

void page_add_case_link(struct page *page, const struct track *track, const struct history *history)
{
	add_link(page, page_case_url(track, history), history->name);
}

void page_add_kernel_link(struct page *page, const struct track *track, size_t kernel)
{
	add_link(page, page_kernel_url(track, kernel), track->kernels[kernel].name);
}

struct word page_change_text(const char *unit, double old, double new)
{
	struct word text;

	if (!unit_is_share(unit))
		return markup_change(old, new);
	snprintf(text.text, sizeof(text.text), "%.40s points", markup_difference(new - old).text);
	return text;
}

void page_add_change(struct page *page, const char *unit, double old, double new,
		     enum verdict verdict)
{
	page_addf(page, "<span class=\"%s\">%s</span>", verdict_name(verdict),
		  page_change_text(unit, old, new).text);
}
