#include "harness/util/interrupt.h"

#include <signal.h>

static volatile sig_atomic_t received;
static int holds;

static void on_signal(int signo)
{
	received = signo;
}

void interrupt_install(void)
{
	/* No SA_RESTART: a blocked call must come back to look at the flag. */
	const struct sigaction action = { .sa_handler = on_signal };
	struct sigaction hangup;

	sigaction(SIGINT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
	/* nohup ignores SIGHUP so that a night's sweep outlives the terminal. */
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN)
		sigaction(SIGHUP, &action, NULL);
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
}

int interrupt_pending(void)
{
	return holds ? 0 : received;
}

int interrupt_check(struct error *err)
{
	return interrupt_pending() ? error_as(err, ERROR_INTERRUPTED, "interrupted") : 0;
}

void interrupt_hold(void)
{
	holds++;
}

void interrupt_release(void)
{
	holds--;
}
