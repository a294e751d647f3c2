/* The options that choose cases, for the commands that share them. */
#ifndef HARNESS_CMD_SELECTION_H
#define HARNESS_CMD_SELECTION_H

#include "harness/options.h"
#include "harness/sweep/select.h"

#define SELECTION_OPTIONS(selection)                                         \
	OPT("suite", OPTION_CHOICE, &(selection).suite, "core|all",          \
	    "which suite (default: core)"),                                  \
		OPT("case", OPTION_LIST, &(selection).globs, "GLOB",         \
		    "only these cases; * also matches /"),                   \
		OPT("events", OPTION_LIST, &(selection).specs, "SPEC",       \
		    "these events, in perf's syntax, or a set by its name"), \
		OPT("quick", OPTION_FLAG, &(selection).quick, NULL,          \
		    "a small part of the core suite, in fewer rounds")

#endif
