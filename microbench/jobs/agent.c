#include "microbench/jobs/agent.h"

#include "common/io.h"
#include "common/tune.h"
#include "microbench/emit.h"
#include "microbench/facts.h"
#include "microbench/job.h"
#include "microbench/lease.h"

#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CPU_DIR "/sys/devices/system/cpu"
#define CPUS_KEY "Cpus_allowed_list:"
#define REQUEST_MAX 64
/* TCP notices that the other machine has gone only when it has something to deliver. */
#define ALIVE_MS 60000

/* What hwloc reads to learn of cores, their threads and their kinds. */
static const char *const topology_patterns[] = {
	CPU_DIR "/{online,possible,isolated}",
	CPU_DIR "/cpu[0-9]*/{online,cpu_capacity}",
	CPU_DIR "/cpu[0-9]*/topology/{core_id,physical_package_id,core_cpus,package_cpus}",
	CPU_DIR "/cpu[0-9]*/topology/{thread_siblings,core_siblings}",
	CPU_DIR "/cpu[0-9]*/cpufreq/{cpuinfo_max_freq,base_frequency}",
	CPU_DIR "/cpu[0-9]*/acpi_cppc/nominal_freq",
	"/sys/devices/cpu_{core,atom}/cpus",
};

struct agent {
	struct lease lease;
	struct tuning tuning;
	bool leaving;
};

/* Frees @value, which may be NULL. */
static void answer(const char *key, char *value)
{
	if (value)
		emit(RECORD("answer", key, value));
	free(value);
}

static int serve_claim(struct agent *self, struct error *err)
{
	char *holder;

	if (lease_claim(&self->lease, &holder, err))
		return -1;
	answer(ANSWER_HOLDER, holder);
	return self->lease.fd ? tune_recover(err) : 0;
}

static int serve_ping(struct agent *self, struct error *err)
{
	return 0;
}

static int serve_kernel(struct agent *self, struct error *err)
{
	facts_emit(0);
	answer(ANSWER_BANNER, io_read_setting("/proc/version"));
	return 0;
}

static int serve_topology(struct agent *self, struct error *err)
{
	char *status = io_read_setting("/proc/self/status");
	const char *cpus = status ? strstr(status, CPUS_KEY) : NULL;

	if (cpus) {
		cpus += strlen(CPUS_KEY);
		cpus += strspn(cpus, " \t");
		answer(ANSWER_CPUS, xstrndup(cpus, strcspn(cpus, "\n")));
	}
	free(status);
	for (size_t i = 0; i < ARRAY_SIZE(topology_patterns); i++) {
		glob_t files = { 0 };

		glob(topology_patterns[i], GLOB_BRACE, NULL, &files);
		for (size_t k = 0; k < files.gl_pathc; k++)
			answer(files.gl_pathv[k], io_read_setting("%s", files.gl_pathv[k]));
		globfree(&files);
	}
	return 0;
}

static int serve_tune(struct agent *self, struct error *err)
{
	if (tune_apply(&self->tuning, err))
		return -1;
	emit(RECORD("answer", ANSWER_TUNED, self->tuning.summary));
	return 0;
}

static int serve_restore(struct agent *self, struct error *err)
{
	return tune_restore(&self->tuning, err);
}

static int serve_leave(struct agent *self, struct error *err)
{
	self->leaving = !lease_renew(&self->lease, err);
	return self->leaving ? 0 : -1;
}

static int serve_stay(struct agent *self, struct error *err)
{
	self->leaving = false;
	return 0;
}

static const struct {
	const char *word;
	int (*serve)(struct agent *self, struct error *err);
} requests[] = {
	{ REQUEST_CLAIM, serve_claim },	  { REQUEST_PING, serve_ping },
	{ REQUEST_KERNEL, serve_kernel }, { REQUEST_TOPOLOGY, serve_topology },
	{ REQUEST_TUNE, serve_tune },	  { REQUEST_RESTORE, serve_restore },
	{ REQUEST_LEAVE, serve_leave },	  { REQUEST_STAY, serve_stay },
};

static int serve(struct agent *self, const char *word, struct error *err)
{
	for (size_t i = 0; i < ARRAY_SIZE(requests); i++) {
		if (!strcmp(word, requests[i].word))
			return requests[i].serve(self, err);
	}
	return error_set(err, "the microbench knows no request \"%s\"", word);
}

static bool read_request(char *word)
{
	struct pollfd input = { .fd = AGENT_FD, .events = POLLIN };

	while (!poll(&input, 1, ALIVE_MS))
		emit(RECORD("alive"));
	for (size_t i = 0; i < REQUEST_MAX && read(AGENT_FD, &word[i], 1) == 1; i++) {
		if (word[i] == '\n') {
			word[i] = '\0';
			return true;
		}
	}
	return false;
}

static int run_agent(const struct plan *plan, struct error *err)
{
	struct agent self = {
		.lease.token = dict_get_or(&plan->settings, PLAN_TOKEN, ""),
		.lease.owner = dict_get_or(&plan->settings, PLAN_OWNER, "another sweep"),
		.lease.seconds = plan_number(plan, PLAN_LEASE_SECONDS, 0),
	};
	char word[REQUEST_MAX];
	int result;

	signal(SIGHUP, SIG_IGN);
	while (read_request(word)) {
		if (serve(&self, word, err))
			emit(RECORD("answer", ANSWER_ERROR, err->text));
		emit(RECORD("done"));
	}
	result = tune_restore(&self.tuning, err);
	lease_release(&self.lease, self.leaving);
	return result;
}

static const struct job agent_job = { AGENT_JOB, run_agent };
JOB(agent_job);
