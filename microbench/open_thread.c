#include "microbench/open_thread.h"

#include "common/events/open.h"

#include <pthread.h>

struct request {
	const struct perf_event_attr *attr;
	pid_t pid;
	int cpu;
	int fd;
};

static void *serve(void *argument)
{
	struct request *request = argument;

	request->fd = event_open(request->attr, request->pid, request->cpu, -1, 0);
	return NULL;
}

int event_open_in_thread(const struct perf_event_attr *attr, pid_t pid, int cpu)
{
	struct request request = { attr, pid, cpu };
	pthread_t opener;
	int errnum = pthread_create(&opener, NULL, serve, &request);

	if (errnum)
		return -errnum;
	pthread_join(opener, NULL);
	return request.fd;
}
