/*
 * What goes on around a case's events, as its variant asks: bystanders, children that inherit,
 * a task on another CPU, or counting for a whole CPU or cgroup. Most variants ask for nothing.
 */
#ifndef MICROBENCH_SCENE_H
#define MICROBENCH_SCENE_H

#include "microbench/bench.h"
#include "microbench/counters.h"
#include "microbench/partner.h"

/* Starts zeroed. */
struct scene {
	struct counters bystanders;
	struct partner *partners;
	size_t partner_count;
	unsigned int heirs; /* children to start once the events are open */
	int cgroup_fd;
};

/* Declares the busy-system cases of the benchmark that is listing. */
void scene_list(struct catalog *catalog);

/* Before the events are opened: sets in @options whom they count. */
int scene_open(struct scene *scene, const struct trial *trial, struct counters_options *options,
	       struct error *err);
/* After the events are opened. */
int scene_populate(struct scene *scene, const struct trial *trial, struct error *err);
/* Starts one more child that sleeps on the measured CPU. */
int scene_add_heir(struct scene *scene, const struct trial *trial, struct error *err);
/* Has the task that the events count do proof_work(). */
int scene_work(struct scene *scene, struct error *err);
void scene_close(struct scene *scene);

#endif
