/*
 * What goes on around a case's events, as its variant asks: bystanders, children that inherit,
 * a task on another CPU, or counting for a whole CPU or cgroup. Most variants ask for nothing.
 */
#ifndef MICROBENCH_BACKGROUND_H
#define MICROBENCH_BACKGROUND_H

#include "microbench/bench.h"
#include "microbench/counters.h"
#include "microbench/partner.h"

/* Starts zeroed. */
struct background {
	struct counters bystanders;
	struct partner *partners;
	size_t partner_count;
	unsigned int children; /* children to start once the events are open */
	int cgroup_fd;
};

/* Declares the busy-system cases of the benchmark that is listing. */
void background_list(struct catalog *catalog);

/* Before the events are opened: sets in @options whom they count. */
int background_open(struct background *background, const struct trial *trial,
		    struct counters_options *options, struct error *err);
/* After the events are opened. */
int background_populate(struct background *background, const struct trial *trial,
			struct error *err);
/* Starts one more child that sleeps on the measured CPU. */
int background_add_child(struct background *background, const struct trial *trial,
			 struct error *err);
/* Has the task that the events count do proof_work(). */
int background_work(struct background *background, struct error *err);
void background_close(struct background *background);

#endif
