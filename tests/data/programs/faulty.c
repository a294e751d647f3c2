/* Each case has the fault that it is named after. With an argument, the program has it at once. */
#include <perfcost.h>
#include <signal.h>

static void chatter(void)
{
	/* What a record looks like, to the harness. */
	for (int i = 0; i < 50; i++) {
		puts("@pc\tfatal\tthe program said so");
		fputs("@pc\tend\t0\n", stderr);
	}
}

static void misbehave(const char *fault)
{
	if (!strcmp(fault, "crash")) {
		fputs("last words\n", stderr);
		raise(SIGSEGV);
	}
	if (!strcmp(fault, "hang"))
		pause();
	if (!strcmp(fault, "spin")) {
		for (volatile int forever = 1; forever;)
			;
	}
	if (!strcmp(fault, "quit"))
		exit(0);
	if (!strcmp(fault, "name"))
		perfcost_next("a/b c");
}

int main(int argc, char **argv)
{
	static const char *const faults[] = { "crash", "hang", "spin", "quit" };
	int status = 0;

	if (argc > 1)
		misbehave(argv[1]);
	for (size_t i = 0; i < sizeof(faults) / sizeof(*faults); i++) {
		while (perfcost_next(faults[i]))
			PERFCOST_TIME(misbehave(faults[i]));
	}
	while (perfcost_next("chatter")) {
		chatter();
		PERFCOST_TIME(getppid());
	}
	while (perfcost_next("untimed"))
		getppid();
	while (perfcost_next("twice")) {
		PERFCOST_TIME(getppid());
		PERFCOST_TIME(getppid());
	}
	while (perfcost_next("status"))
		PERFCOST_TIME(status = 3);
	return status;
}
