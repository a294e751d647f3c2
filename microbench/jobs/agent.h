/*
 * The job "agent" stays on a lab host for as long as a sweep has it. It reads requests, a word
 * to a line, from descriptor AGENT_FD, and answers each with
 *
 *	answer KEY VALUE	any number of times
 *	done
 *
 * When the requests end, for whatever reason, it restores what it tuned and frees the host.
 */
#ifndef MICROBENCH_JOBS_AGENT_H
#define MICROBENCH_JOBS_AGENT_H

#define AGENT_JOB "agent"
#define AGENT_FD 3

/* Settings of the plan: the fields of a struct lease. */
#define PLAN_TOKEN "token"
#define PLAN_OWNER "owner"
#define PLAN_LEASE_SECONDS "lease_seconds"

#define REQUEST_CLAIM "claim" /* takes the host, or gives ANSWER_HOLDER */
#define REQUEST_PING "ping"
#define REQUEST_KERNEL "kernel" /* sends the env records, and gives ANSWER_BANNER */
#define REQUEST_TOPOLOGY "topology" /* gives ANSWER_CPUS, and sysfs files by their paths */
#define REQUEST_TUNE "tune" /* gives ANSWER_TUNED */
#define REQUEST_RESTORE "restore"
#define REQUEST_LEAVE "leave" /* a reboot follows: the lease is to outlast this job */
#define REQUEST_STAY "stay" /* it does not, after all */

#define ANSWER_ERROR "error" /* the request failed */
#define ANSWER_HOLDER "holder"
#define ANSWER_BANNER "banner"
#define ANSWER_CPUS "cpus"
#define ANSWER_TUNED "tuned"

#endif
