#include "harness/explain/tracer.h"

#include "common/env.h"
#include "harness/explain/gdb.h"
#include "harness/guest/exact.h"
#include "harness/util/binary.h"
#include "microbench/jobs/trace.h"

#include <stdlib.h>
#include <string.h>

#define STEPS_PER_STATUS 100
#define CREEP_STEPS_MAX 5000
#define STEPS_SLACK 50000

struct tracer {
	struct gdb gdb;
	struct addresses marks; /* by enum trace_mark */
	struct addresses edges; /* each instruction that opens or closes a window */
	struct addresses *trace;
	size_t expected; /* the case's figure */
	bool creeping;
};

static void read_addresses(const struct binary *binary, const char *section, struct addresses *list)
{
	size_t size;
	const char *bytes = binary_section(binary, section, &size);

	for (size_t at = 0; at + sizeof(uint64_t) <= size; at += sizeof(uint64_t)) {
		uint64_t address;

		memcpy(&address, bytes + at, sizeof(address));
		addresses_push(list, address);
	}
}

static int read_microbench(struct tracer *tracer, enum arch arch, struct error *err)
{
	char *path = target_microbench(arch, err);
	struct binary binary = { 0 };
	int result = path ? binary_open(&binary, path, err) : -1;

	if (!result) {
		read_addresses(&binary, TRACE_MARKS_SECTION, &tracer->marks);
		read_addresses(&binary, TRACE_EDGES_SECTION, &tracer->edges);
		if (tracer->marks.count != TRACE_MARK_COUNT)
			result = error_set(
				err,
				"%s cannot be traced; build or install it together with perfcost",
				path);
	}
	binary_close(&binary);
	free(path);
	return result;
}

static bool is_at(const struct tracer *tracer, const struct addresses *places)
{
	for (size_t i = 0; i < places->count; i++) {
		if (places->items[i] == tracer->gdb.pc)
			return true;
	}
	return false;
}

static bool at_edge(const struct tracer *tracer)
{
	return is_at(tracer, &tracer->edges);
}

/*
 * At a breakpoint QEMU moves the guest's clock on to its next timer, and a call that
 * enters the scheduler then takes another path. Steps do not, so after a sample that
 * missed the figure, we creep up to the next one if it is near.
 */
static int advance(struct tracer *tracer, const struct addresses *stops, struct error *err)
{
	for (int steps = 0; tracer->creeping && steps < CREEP_STEPS_MAX; steps++) {
		if (gdb_step(&tracer->gdb, err))
			return -1;
		if (is_at(tracer, stops))
			return 0;
	}
	tracer->creeping = false;
	return gdb_run_to(&tracer->gdb, stops, err);
}

/* The kernel has just run the case without us, so a hang is of our making. */
static int blame_sleep(struct error *err)
{
	if (err->kind == ERROR_BAD_KERNEL)
		return error_skip(err,
				  "the call sleeps until an interrupt, so it cannot be stepped");
	return -1;
}

/* From the edge that opens a window, which counts, to just after the one that closes it. */
static int step_window(struct tracer *tracer, struct error *err)
{
	const struct visit *visit = tracer->gdb.guest->visit;
	struct addresses *trace = tracer->trace;

	do {
		/* A step takes no interrupt, so a call that spins until one comes never ends. */
		if (trace->count > 4 * tracer->expected + STEPS_SLACK)
			return error_skip(
				err, "the call waits for an interrupt, so it cannot be stepped");
		if (!(trace->count % STEPS_PER_STATUS))
			progress_status(visit->progress, "stepping %s: %zu of %zu instructions",
					dict_get_or(&visit->kernel->env, ENV_RELEASE, "the kernel"),
					trace->count, tracer->expected);
		addresses_push(trace, tracer->gdb.pc);
		if (gdb_step(&tracer->gdb, err))
			return blame_sleep(err);
	} while (tracer->gdb.pc && !at_edge(tracer));
	tracer->creeping = trace->count != tracer->expected;
	return gdb_step(&tracer->gdb, err);
}

/* Only the windows are stepped: what a sample does around them can be far longer. */
static int follow_sample(struct tracer *tracer, struct error *err)
{
	struct addresses stops = { 0 };
	int result;

	tracer->expected = tracer->gdb.argument;
	if (tracer->expected > TRACER_STEPS_MAX)
		return error_skip(
			err,
			"at %zu instructions it is over the %d that can be stepped; take a case with fewer events",
			tracer->expected, TRACER_STEPS_MAX);
	for (size_t i = 0; i < tracer->edges.count; i++)
		addresses_push(&stops, tracer->edges.items[i]);
	addresses_push(&stops, tracer->marks.items[TRACE_MARK_END]);
	addresses_free(tracer->trace);
	do
		result = advance(tracer, &stops, err);
	while (!result && at_edge(tracer) && !(result = step_window(tracer, err)));
	tracer->creeping &= tracer->gdb.argument != 0;
	addresses_free(&stops);
	return result;
}

static int send_addresses(struct tracer *tracer, struct error *err)
{
	uint64_t buffer = tracer->gdb.argument;
	struct addresses unique = { 0 };
	uint64_t count;
	int result;

	addresses_add_kernel(&unique, tracer->trace);
	count = unique.count;
	if (count > TRACE_ADDRESSES_MAX)
		result = error_set(err,
				   "it runs through over %d addresses; give the kernel's vmlinux",
				   TRACE_ADDRESSES_MAX);
	else
		result = gdb_write_words(&tracer->gdb, buffer, &count, 1, err) ||
			 gdb_write_words(&tracer->gdb, buffer + sizeof(count), unique.items, count,
					 err);
	addresses_free(&unique);
	return result ? -1 : 0;
}

static int follow_job(struct tracer *tracer, bool ask_names, struct error *err)
{
	uint64_t between[] = { tracer->marks.items[TRACE_MARK_BEGIN],
			       tracer->marks.items[TRACE_MARK_SYMBOLS] };
	const struct addresses stops = { between, ARRAY_SIZE(between) };
	struct gdb *gdb = &tracer->gdb;

	for (;;) {
		if (advance(tracer, &stops, err))
			return -1;
		if (gdb->pc != tracer->marks.items[TRACE_MARK_BEGIN])
			break;
		if (follow_sample(tracer, err))
			return -1;
	}
	if ((ask_names && send_addresses(tracer, err)) || gdb_resume(gdb, err))
		return -1;
	return guest_wait(gdb->guest, err);
}

int tracer_run(const struct visit *visit, bool ask_names, struct addresses *trace,
	       struct error *err)
{
	struct tracer tracer = { .trace = trace };
	struct guest guest = exact_guest(visit);
	bool failed = read_microbench(&tracer, visit->kernel->arch, err) ||
		      gdb_start(&tracer.gdb, &guest, err) || follow_job(&tracer, ask_names, err);
	int result = guest_stop(&guest, failed ? -1 : 0, err);

	gdb_close(&tracer.gdb);
	addresses_free(&tracer.marks);
	addresses_free(&tracer.edges);
	return result;
}
