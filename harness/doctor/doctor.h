/* What can be measured on this machine, and how to improve it. No check changes anything. */
#ifndef HARNESS_DOCTOR_DOCTOR_H
#define HARNESS_DOCTOR_DOCTOR_H

#include "common/events/open.h"
#include "common/strbuf.h"

enum grade {
	GRADE_OK,
	GRADE_NOTE, /* it works, with more noise or a caveat */
	GRADE_LACK, /* something cannot be measured or done */
};

struct finding {
	const char *topic;
	enum grade grade;
	char *text;
	char *remedy; /* may be NULL */
};

/* Starts zeroed; owns its texts. */
struct findings {
	struct finding *items;
	size_t count;
};

/* @topic must be a literal. */
void findings_add(struct findings *findings, const char *topic, enum grade grade, const char *fmt,
		  ...) PRINTF_LIKE(4, 5);
/* Gives the last finding its remedy. */
void findings_remedy(struct findings *findings, const char *fmt, ...) PRINTF_LIKE(2, 3);
/* Appends a section under @title, wrapped for a terminal. */
void findings_format(const struct findings *findings, const char *title, struct strbuf *out);
void findings_free(struct findings *findings);

/* Has the microbench open one event of each kind, and gives its @access. False if it cannot run. */
bool doctor_check_events(struct event_access *access, struct findings *findings);
void doctor_check_paranoid(const struct event_access *access, struct findings *findings);
/* These two only read files, under @root: "" for this machine. */
void doctor_check_counters(const char *root, struct findings *findings);
void doctor_check_noise(const char *root, struct findings *findings);
void doctor_check_programs(struct findings *findings);

#endif
