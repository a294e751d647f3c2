/*
 * How code below a command tells the user what is going on. The command chooses
 * the stream. Every function takes NULL for silence.
 */
#ifndef HARNESS_UTIL_PROGRESS_H
#define HARNESS_UTIL_PROGRESS_H

#include "common/base.h"

#include <stdio.h>

struct progress {
	FILE *stream;
	bool live; /* a terminal, where the status line is drawn */
	bool shared; /* another process draws it there */
	bool drawn;
	double drawn_at;
	double logged_at; /* of the last line that stays; 0 keeps statuses out of a log */
	char context[256];
};

void progress_open(struct progress *progress, FILE *stream);
/* Text that stands before each status until it is set again, such as a bisect's step. */
void progress_context(struct progress *progress, const char *fmt, ...) PRINTF_LIKE(2, 3);
/* Replaces the status line. In a log, it is written only after a minute of silence. */
void progress_status(struct progress *progress, const char *fmt, ...) PRINTF_LIKE(2, 3);
/* A status with a count and the time left, for work begun at io_now_seconds() @started. */
void progress_count(struct progress *progress, const char *label, size_t done, size_t total,
		    double started);
/* A line that stays, on a terminal or not. Control characters but newlines are escaped. */
void progress_note(struct progress *progress, const char *fmt, ...) PRINTF_LIKE(2, 3);
/* Takes the status line away: call it before writing to stdout. */
void progress_clear(struct progress *progress);

/* "8 s", "3 min 20 s" or "2 h 5 min", in static storage. */
const char *progress_duration(double seconds);

#endif
