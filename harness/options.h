/* Command-line options. One table per command drives both parsing and help. */
#ifndef HARNESS_OPTIONS_H
#define HARNESS_OPTIONS_H

#include "common/error.h"
#include "common/strbuf.h"

#include <stdio.h>

enum option_type {
	OPTION_FLAG, /* bool */
	OPTION_TEXT, /* const char *, pointing into argv */
	OPTION_CHOICE, /* the same, and one of the words in @argument, as in "csv|json" */
	OPTION_LIST, /* struct strvec: may be repeated */
	OPTION_INT, /* int, from @min to @max */
	OPTION_PERCENT, /* double, not negative; a trailing % is allowed */
};

/* A table ends with an entry that has no name. Defaults are what @value holds beforehand. */
struct option_spec {
	const char *name; /* without the dashes */
	enum option_type type;
	void *value;
	const char *argument; /* its name in help, as in "DIR" */
	const char *help;
	int min;
	int max;
	char letter;
};

#define OPT(name_, type_, value_, argument_, help_, ...)                                      \
	{                                                                                     \
		.name = (name_), .type = (type_), .value = (value_), .argument = (argument_), \
		.help = (help_), __VA_ARGS__                                                  \
	}

/* Pushes what is not an option on @operands. */
int options_parse(const struct option_spec *table, char *const *argv, struct strvec *operands,
		  struct error *err);
void options_print(const struct option_spec *table, FILE *out);
/* Frees the lists. */
void options_free(const struct option_spec *table);

#endif
