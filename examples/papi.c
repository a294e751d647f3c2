/* Start, read and stop cycles and instructions through PAPI. Link with -lpapi. */
#include <papi.h>
#include <perfcost.h>

static int make_set(int *set)
{
	int events[] = { PAPI_TOT_CYC, PAPI_TOT_INS };
	int status = PAPI_library_init(PAPI_VER_CURRENT);

	if (status == PAPI_VER_CURRENT)
		status = PAPI_create_eventset(set);
	return status ?: PAPI_add_events(*set, events, 2);
}

int main(void)
{
	int set = PAPI_NULL;
	int failed = make_set(&set);
	long long values[2];

	if (failed) {
		const char *reason = PAPI_strerror(failed) ?: "PAPI cannot count here";

		perfcost_skip("papi-start", reason);
		perfcost_skip("papi-read", reason);
		perfcost_skip("papi-stop", reason);
		return 0;
	}
	while (perfcost_next("papi-start")) {
		PERFCOST_TIME(failed |= PAPI_start(set));
		PAPI_stop(set, values);
	}
	while (perfcost_next("papi-read")) {
		PAPI_start(set);
		PERFCOST_TIME(failed |= PAPI_read(set, values));
		failed |= !values[1];
		PAPI_stop(set, values);
	}
	while (perfcost_next("papi-stop")) {
		PAPI_start(set);
		PERFCOST_TIME(failed |= PAPI_stop(set, values));
	}
	return !!failed;
}
