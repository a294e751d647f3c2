/* Reads runs back. */
#ifndef HARNESS_STORE_READ_H
#define HARNESS_STORE_READ_H

#include "common/error.h"
#include "common/strbuf.h"
#include "harness/store/run.h"

/* A site keeps its files in PAGES_DIR, and lists them there in MANIFEST_FILE. */
#define PAGES_DIR "pages"
#define MANIFEST_FILE "perfcost-files.txt"

/* The folder of the kernel @name, whether or not it exists. The caller frees it. */
char *store_kernel_dir(const char *results_dir, const char *name);

/* Pushes the path of each kernel's folder in the store. A missing store has none. */
int store_list_kernels(const char *results_dir, struct strvec *paths, struct error *err);
/* Pushes the path of each run of the kernel @name, oldest first. It may have none. */
int store_list_runs(const char *results_dir, const char *name, struct strvec *paths,
		    struct error *err);
/* The same, given the kernel's folder. */
int store_list_folder(const char *kernel_dir, struct strvec *paths, struct error *err);

/* Reads a run's env.csv alone. Without that file @env stays empty. */
int store_read_env(const char *run_dir, struct dict *env, struct error *err);
/*
 * Reads a run's folder or a CSV file, sorted as by run_sort(). The caller frees @run, after a
 * failure too.
 */
int store_read_run(const char *path, struct run *run, struct error *err);

#endif
