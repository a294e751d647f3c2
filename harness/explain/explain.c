#include "harness/explain/explain.h"

#include "common/env.h"
#include "harness/explain/lines.h"
#include "harness/explain/methods.h"
#include "harness/explain/render.h"
#include "harness/store/explanation.h"

#include <stdlib.h>
#include <string.h>

static bool is_stepped(const struct testbed *testbed, const struct explain_request *request)
{
	return testbed->kernel.unpacked && !request->sample;
}

static int check_request(const struct testbed *testbed, const struct explain_request *request,
			 struct error *err)
{
	if (request->lines && !is_stepped(testbed, request))
		return error_set(
			err,
			"source lines come from stepping; give a kernel image, without --sample");
	if (request->lines && lines_check(&testbed->kernel, err))
		return error_wrap(err, "%s", testbed_name(testbed));
	return 0;
}

int explain_profile(const struct testbed *testbed, const struct explain_request *request,
		    struct breakdown *profile, struct error *err)
{
	const char *identity = dict_get(&testbed->kernel.env, ENV_IDENTITY);
	struct plan plan = { 0 };
	int result;

	if (check_request(testbed, request, err))
		return -1;
	profile->kernel = xstrdup(testbed_name(testbed));
	profile->identity = identity ? xstrdup(identity) : NULL;
	profile->append = testbed->spec.append ? xstrdup(testbed->spec.append) : NULL;
	if (request->event_sets)
		dict_merge(&plan.event_sets, request->event_sets);
	plan_add_step(&plan, request->case_name, 1);
	if (is_stepped(testbed, request))
		result = stepping_profile(testbed, &plan, request->lines, profile, err);
	else
		result = sampling_profile(testbed, &plan, profile, err);
	plan_free(&plan);
	if (result && err->kind != ERROR_INTERRUPTED)
		return error_wrap(err, "cannot explain %s on %s", request->case_name,
				  profile->kernel);
	return result;
}

static int check_comparable(const struct testbed *before, const struct testbed *after,
			    const struct explain_request *request, struct error *err)
{
	if (is_stepped(before, request) != is_stepped(after, request))
		return error_set(
			err,
			"an image is stepped and a running kernel is sampled, so %s and %s cannot be set side by side; give two images",
			testbed_name(before), testbed_name(after));
	if (before->kernel.unpacked && after->kernel.unpacked &&
	    before->kernel.arch != after->kernel.arch)
		return error_set(err,
				 "%s is for %s and %s for %s; give two kernels of one architecture",
				 testbed_name(before), arch_name(before->kernel.arch),
				 testbed_name(after), arch_name(after->kernel.arch));
	return 0;
}

int explain_difference(const struct testbed *before, const struct testbed *after,
		       const struct explain_request *request, struct difference *difference,
		       struct error *err)
{
	if (check_comparable(before, after, request, err) || check_request(after, request, err) ||
	    explain_profile(before, request, &difference->before, err) ||
	    explain_profile(after, request, &difference->after, err))
		return -1;
	if (strcmp(difference->before.unit, difference->after.unit) != 0)
		return error_set(err, "%s was sampled in %s and %s in %s; explain each alone",
				 testbed_name(before), difference->before.unit, testbed_name(after),
				 difference->after.unit);
	return 0;
}

void difference_free(struct difference *difference)
{
	breakdown_free(&difference->before);
	breakdown_free(&difference->after);
}

void difference_format(const struct difference *difference, struct strbuf *out)
{
	render_table(&difference->before, &difference->after, out);
	render_notes(&difference->before, &difference->after, out);
}

int difference_save(const struct difference *difference, const char *case_name,
		    const char *results_dir, struct error *err)
{
	const struct explanation_key key = { difference->before.identity,
					     difference->after.identity, case_name,
					     difference->before.append, difference->after.append };
	struct explanation explanation = { 0 };
	struct tally_pair *pairs;
	size_t count;
	int result;

	if (!difference->before.stepped || !key.old_identity || !key.new_identity)
		return error_set(
			err, "only a difference between two stepped kernel images can be stored");
	pairs = tally_join(&difference->before.functions, &difference->after.functions, &count);
	for (size_t i = 0; i < count; i++)
		explanation_add(&explanation, pairs[i].name, pairs[i].before.cost,
				pairs[i].after.cost);
	result = explanation_save(results_dir, &key, &explanation, err);
	explanation_free(&explanation);
	free(pairs);
	return result;
}
