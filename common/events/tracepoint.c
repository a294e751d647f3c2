#include "common/events/tracepoint.h"

#include "common/events/pmu.h"
#include "common/io.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool sysfs_has(const struct parser *parser, const char *name)
{
	AUTO_FREE char *path = xasprintf("%s/%s", sysfs_root(parser->options->sysfs), name);

	return !access(path, F_OK);
}

/* A kernel with tracefs makes its mount point, and a mounted tracefs has a README. */
static bool lacks_tracepoints(const struct parser *parser)
{
	return (sysfs_has(parser, "kernel") && !sysfs_has(parser, "kernel/tracing")) ||
	       sysfs_has(parser, "kernel/tracing/README");
}

/* The "events" folder of tracefs, or NULL with the error set. The caller frees it. */
static char *find_tracefs(const struct parser *parser)
{
	static const char *const mounts[] = { "kernel/tracing", "kernel/debug/tracing" };
	bool forbidden = false;

	for (size_t i = 0; i < ARRAY_SIZE(mounts); i++) {
		char *path =
			xasprintf("%s/%s/events", sysfs_root(parser->options->sysfs), mounts[i]);

		if (!access(path, X_OK))
			return path;
		forbidden |= i == 0 && errno == EACCES;
		free(path);
	}
	if (forbidden)
		error_skip(parser->err,
			   "tracepoints need to read /sys/kernel/tracing; run as root");
	else if (lacks_tracepoints(parser))
		error_skip(parser->err, "this kernel has no tracepoints; build it with "
					"CONFIG_FTRACE=y and CONFIG_FTRACE_SYSCALLS=y");
	else
		error_skip(parser->err, "tracepoints need tracefs; run \"sudo mount -t tracefs "
					"nodev /sys/kernel/tracing\"");
	return NULL;
}

static int fail_unknown_tracepoint(struct parser *parser, const char *root,
				   const struct word *subsystem, const struct word *name)
{
	const struct word *wrong = name;
	struct suggestion guess = { 0 };
	struct strvec names = { 0 };

	sysfs_list(&names, "%s/%s", root, subsystem->text);
	if (!names.count) {
		wrong = subsystem;
		sysfs_list(&names, "%s", root);
	}
	guess.typed = wrong->text;
	for (size_t i = 0; i < names.count; i++)
		suggestion_offer(&guess, names.items[i]);
	if (strvec_has(&names, wrong->text)) {
		error_skip(parser->err, "cannot read this tracepoint's id in tracefs; run as root");
	} else {
		error_skip(parser->err, "this kernel has no tracepoint %s:%s", subsystem->text,
			   name->text);
		if (wrong == subsystem && !strcmp(subsystem->text, "syscalls"))
			error_skip(parser->err, "%s; build it with CONFIG_FTRACE_SYSCALLS=y",
				   parser->err->text);
		else
			parser_advise(parser, &guess,
				      "/sys/kernel/tracing/available_events lists them");
	}
	strvec_free(&names);
	return parser_fail_at(parser, wrong->at);
}

int tracepoint_parse(struct parser *parser, const struct word *subsystem,
		     struct perf_event_attr *attr)
{
	struct word name;
	char *root, *text;
	uint64_t id;
	int result = 0;

	if (parser_word(parser, "the name of a tracepoint", &name))
		return -1;
	attr->type = PERF_TYPE_TRACEPOINT;
	if (parser->options->syntax_only)
		return 0;
	root = find_tracefs(parser);
	if (!root)
		return parser_fail_at(parser, subsystem->at);
	text = io_read_setting("%s/%s/%s/id", root, subsystem->text, name.text);
	if (text && text_to_u64(text, &id))
		attr->config = id;
	else
		result = fail_unknown_tracepoint(parser, root, subsystem, &name);
	free(text);
	free(root);
	return result;
}
