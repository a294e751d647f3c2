/* One axis of a graph: its range, its ticks and its place. */
#ifndef PLOT_GRAPH_AXIS_H
#define PLOT_GRAPH_AXIS_H

#include "common/base.h"

struct tick {
	double value;
	char *label;
};

/* Starts zeroed; owns its ticks. */
struct axis {
	double from; /* the value at the left or at the bottom */
	double to;
	double from_px;
	double to_px;
	bool log;
	struct tick *ticks;
	size_t tick_count;
};

/* Takes over @label. */
void axis_add_tick(struct axis *axis, double value, char *label);
/* These two choose a range that covers @low to @high, and about @ticks round values in it. */
void axis_fit_linear(struct axis *axis, double low, double high, unsigned int ticks);
/* @low is above 0. */
void axis_fit_log(struct axis *axis, double low, double high, unsigned int ticks);
/* Where @value lies. One beyond the axis lies at its end. */
double axis_position_px(const struct axis *axis, double value);
/* In characters. */
size_t axis_widest_label(const struct axis *axis);
void axis_free(struct axis *axis);

#endif
