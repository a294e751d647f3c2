/* The text of results.csv and env.csv, in both directions. */
#ifndef HARNESS_STORE_ROWS_H
#define HARNESS_STORE_ROWS_H

#include "common/error.h"
#include "common/strbuf.h"
#include "harness/store/run.h"

#define RESULTS_FILE "results.csv"
#define ENV_FILE "env.csv"
#define SAMPLES_FILE "samples.csv"

#define ENV_KEYS_MAX 4096
/* Far above any cost, and low enough that sums and squares of figures stay finite. */
#define FIGURE_MAX 1e18

void rows_format_results(const struct run *run, struct strbuf *out);
void rows_format_env(const struct dict *env, struct strbuf *out);

/*
 * These change @bytes, and use @path for messages only. Results come sorted as by run_sort(),
 * and a "kernel" column sets run->kernel.
 */
int rows_parse_results(struct strbuf *bytes, const char *path, struct run *run, struct error *err);
int rows_parse_env(struct strbuf *bytes, const char *path, struct dict *env, struct error *err);

#endif
