#include "plot/graph/svg.h"

#include "common/text.h"
#include "plot/markup.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPACE " \t\r\n"
#define ATTRIBUTES_MAX 24
#define SPOT_RADIUS_PX 7

struct span {
	const char *start;
	size_t length;
};

struct tag {
	struct span name; /* with the slash of a closing tag */
	struct span keys[ATTRIBUTES_MAX];
	struct span values[ATTRIBUTES_MAX];
	size_t count;
	bool empty;
};

/* Attributes that the root gives to all, or that only gnuplot's own scripts use. */
static const char *const needless[] = {
	"id",	 "class",	    "font-family", "font-size", "stroke-linecap", "stroke-linejoin",
	"xmlns", "shape-rendering",
};

/* gnuplot's point symbols, by the number in "#gpPtN", which every file would define anew. */
static const char *const symbols[] = {
	[4] = "M-.9-.9h1.8v1.8h-1.8z",	    [6] = "M-1 0a1 1 0 102 0 1 1 0 10-2 0",
	[8] = "M0-1.3L-1.3.8H1.3z",	    [10] = "M0 1.3L-1.3-.8H1.3z",
	[12] = "M0-1.3L1.3 0 0 1.3-1.3 0z",
};

static bool span_is(struct span span, const char *text)
{
	return strlen(text) == span.length && !memcmp(span.start, text, span.length);
}

/* @at follows a '<'. Returns what follows the '>', or NULL. */
static const char *parse_tag(const char *at, struct tag *tag)
{
	tag->name = (struct span){ at, *at ? 1 + strcspn(at + 1, SPACE "/>") : 0 };
	tag->count = 0;
	at += tag->name.length;
	for (at += strspn(at, SPACE); *at && *at != '/' && *at != '>'; at += strspn(at, SPACE)) {
		struct span key = { at, strcspn(at, SPACE "=>") };
		const char *quote = at + key.length + strspn(at + key.length, SPACE "=");
		const char *end = *quote ? strchr(quote + 1, *quote) : NULL;

		if (!end || tag->count == ATTRIBUTES_MAX)
			return NULL;
		tag->keys[tag->count] = key;
		tag->values[tag->count++] = (struct span){ quote + 1, (size_t)(end - quote - 1) };
		at = end + 1;
	}
	tag->empty = *at == '/';
	at += tag->empty;
	return *at == '>' ? at + 1 : NULL;
}

static bool is_needless(struct span key, struct span value)
{
	for (size_t i = 0; i < ARRAY_SIZE(needless); i++) {
		if (span_is(key, needless[i]))
			return true;
	}
	return (span_is(key, "fill") && span_is(value, "none")) ||
	       (span_is(key, "stroke-width") && span_is(value, "1.00")) ||
	       (span_is(key, "color") && span_is(value, "black"));
}

/* Black stands for the page's ink, which dark mode changes. */
static void add_value(struct strbuf *out, struct span value)
{
	const char *channel = text_after(value.start, "rgb(");
	unsigned long colour = 0;

	if (!channel && !span_is(value, "black")) {
		strbuf_add(out, value.start, value.length);
		strbuf_rtrim(out);
		return;
	}
	for (int i = 0; channel && i < 3; i++) {
		char *end;

		colour = colour << 8 | strtoul(channel, &end, 10);
		channel = *end == ',' ? end + 1 : NULL;
	}
	if (colour)
		strbuf_addf(out, "#%06lx", colour);
	else
		strbuf_addstr(out, "currentColor");
}

static void add_symbol(struct strbuf *out, struct span reference)
{
	const char *digits = text_after(reference.start, "#gpPt");
	unsigned long number = digits ? strtoul(digits, NULL, 10) : 0;
	const char *path = number < ARRAY_SIZE(symbols) ? symbols[number] : NULL;

	strbuf_addf(out, " stroke=\"none\" d=\"%s\"", path ? path : symbols[6]);
}

static void add_tag(struct strbuf *out, const struct tag *tag)
{
	bool symbol = span_is(tag->name, "use");

	strbuf_addch(out, '<');
	if (symbol)
		strbuf_addstr(out, "path");
	else
		strbuf_add(out, tag->name.start, tag->name.length);
	for (size_t i = 0; i < tag->count; i++) {
		struct span key = tag->keys[i];

		if (symbol && span_is(key, "xlink:href")) {
			add_symbol(out, tag->values[i]);
		} else if (!is_needless(key, tag->values[i])) {
			if (symbol && span_is(key, "color"))
				key = (struct span){ "fill", 4 };
			strbuf_addch(out, ' ');
			strbuf_add(out, key.start, key.length);
			strbuf_addstr(out, "=\"");
			add_value(out, tag->values[i]);
			strbuf_addch(out, '"');
		}
	}
	strbuf_addstr(out, tag->empty ? "/>" : ">");
}

/* gnuplot escapes '<' and '&', except in "&#x", which it takes for a reference that is meant. */
static void add_text(struct strbuf *out, const char *text, size_t length)
{
	if (strspn(text, SPACE) >= length)
		return;
	for (size_t i = 0; i < length; i++) {
		if (text_after(text + i, "&#x"))
			strbuf_addstr(out, "&amp;");
		else if (text[i] == '"' || text[i] == '>')
			strbuf_addstr(out, text[i] == '"' ? "&quot;" : "&gt;");
		else
			strbuf_addch(out, text[i]);
	}
}

/* Takes back the last tag if it opens a group. gnuplot writes hundreds that stay empty. */
static bool drop_open_group(struct strbuf *out)
{
	const char *last = memrchr(strbuf_text(out), '<', out->length);

	if (!last || !(text_after(last, "<g>") || text_after(last, "<g ")))
		return false;
	strbuf_truncate(out, (size_t)(last - out->data));
	return true;
}

/* Returns where to go on, or NULL. */
static const char *add_element(struct strbuf *out, const struct tag *tag, const char *after)
{
	static const char *const left_out[] = { "/title", "/desc", "/defs" };

	for (size_t i = 0; i < ARRAY_SIZE(left_out); i++) {
		if (span_is(tag->name, left_out[i] + 1) && !tag->empty) {
			do {
				after = strchr(after, '<');
			} while (after && !text_after(++after, left_out[i]));
			return after ? strchr(after, '<') : NULL;
		}
	}
	if (!span_is(tag->name, "/g") || !drop_open_group(out))
		add_tag(out, tag);
	return after;
}

bool svg_add_drawing(struct strbuf *out, const char *gnuplot_svg)
{
	const char *at = strstr(gnuplot_svg, "<svg");
	struct tag tag;

	at = at ? parse_tag(at + 1, &tag) : NULL;
	while (at) {
		const char *open = strchr(at, '<');

		if (!open)
			break;
		add_text(out, at, (size_t)(open - at));
		at = parse_tag(open + 1, &tag);
		if (at && span_is(tag.name, "/svg"))
			return true;
		if (at)
			at = add_element(out, &tag, at);
	}
	return false;
}

void svg_format_head(struct strbuf *out, const struct layout *layout, const char *title,
		     bool in_page)
{
	size_t top_px = in_page ? HEADING_PX : 0;

	markup_addf(
		out,
		"<svg viewBox=\"0 %zu %zu %zu\" aria-label=\"%s\" fill=\"none\" font-size=\"12\" "
		"font-family=\"system-ui,sans-serif\" stroke-linejoin=\"round\"",
		top_px, (size_t)layout->width_px, (size_t)layout->height_px - top_px, title);
	if (!in_page)
		strbuf_addstr(out, " xmlns=\"http://www.w3.org/2000/svg\" color=\"#24292f\">"
				   "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/");
	strbuf_addstr(out, ">\n");
}

static void open_spot(struct strbuf *out, const struct graph *graph, const struct layout *layout,
		      const struct point *point)
{
	const struct axis *x = &layout->x;
	const struct axis *y = &layout->y;
	bool stacked = graph->kind == GRAPH_BARS && graph->layer_count > 1;
	double left = stacked ? axis_position_px(x, point->low) : x->from_px;
	double right = stacked ? axis_position_px(x, point->high) : x->to_px;
	double top = y->to_px;
	double bottom = y->from_px;

	if (graph->kind == GRAPH_CURVES) {
		strbuf_addf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%d\">",
			    axis_position_px(x, point->x),
			    axis_position_px(y, point->figures.median), SPOT_RADIUS_PX);
		return;
	}
	if (graph->columns.count) {
		left = axis_position_px(x, (double)point->column + 0.5);
		right = axis_position_px(x, (double)MAX(point->column, point->last_column) + 1.5);
	}
	if (graph->rows.count) {
		top = axis_position_px(y, (double)point->row + 0.5);
		bottom = axis_position_px(y, (double)point->row + 1.5);
	}
	strbuf_addf(out, "<rect x=\"%.1f\" y=\"%.0f\" width=\"%.1f\" height=\"%.0f\">", left, top,
		    right - left, bottom - top);
}

void svg_format_tail(struct strbuf *out, const struct graph *graph, const struct layout *layout)
{
	strbuf_addstr(out, "\n<g class=\"spots\" fill=\"#808080\" fill-opacity=\"0\">\n");
	for (const struct point *p = graph->points; p < graph->points + graph->count; p++) {
		if (!p->hover)
			continue;
		/* The tables hold the same links, so a keyboard need not stop at every point. */
		if (p->link)
			markup_addf(out, "<a href=\"%s\" tabindex=\"-1\">", p->link);
		open_spot(out, graph, layout, p);
		markup_addf(out, "<title>%s</title></%s>", p->hover,
			    graph->kind == GRAPH_CURVES ? "circle" : "rect");
		strbuf_addstr(out, p->link ? "</a>\n" : "\n");
	}
	strbuf_addstr(out, "</g></svg>\n");
}
