#include "harness/counting/venue.h"

static int open_subject(const struct venue *venue, struct config *config, struct subject *subject,
			struct error *err)
{
	if (config_load(config, venue->config, err))
		return -1;
	if (venue->kernel && config_resolve(config, venue->kernel, &subject->spec, err))
		return -1;
	if (venue->target)
		subject->spec.target = venue->target;
	return subject_open(subject, config, err);
}

int venue_run(const struct venue *venue, bool needs_programs, struct plan *plan,
	      struct stream *stream, struct progress *progress, struct error *err)
{
	struct subject subject = { .cpu = venue->cpu, .progress = progress };
	struct config config = { 0 };
	int result = open_subject(venue, &config, &subject, err);

	if (!result && needs_programs && !subject.target->running)
		result = error_set(err, "a guest has no programs but the microbench; drop the "
					"command, or use the running kernel or a lab host");
	if (!result)
		result = subject_run_plan(&subject, plan, stream, err);
	progress_clear(progress);
	subject_close(&subject);
	config_free(&config);
	return result;
}
