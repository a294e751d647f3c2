#include "harness/sweep/choice.h"

static void override(const char **key, const char *value)
{
	if (value)
		*key = value;
}

void choice_apply(const struct kernel_choice *choice, struct config *config,
		  struct kernel_spec *spec)
{
	const struct kernel_spec *given = &choice->spec;

	override(&spec->target, given->target);
	override(&spec->pmu, given->pmu);
	override(&spec->arch, given->arch);
	override(&spec->kconfig, config_keep_path(config, NULL, given->kconfig));
	override(&spec->make_args, given->make_args);
	config_append(config, spec, given->append);
}

int choice_check(const struct kernel_choice *choice, const struct kernel_spec *specs, size_t count,
		 struct error *err)
{
	if (!choice->spec.kconfig && !choice->spec.make_args)
		return 0;
	for (size_t i = 0; i < count; i++) {
		if (specs[i].git)
			return 0;
	}
	return error_set(err,
			 "%s is for kernels that are built from git, and these are not; drop it",
			 choice->spec.kconfig ? "--kconfig" : "--make-args");
}

int choice_revisions(const struct kernel_choice *choice, struct config *config,
		     const struct strvec *words, struct revisions *revisions, struct error *err)
{
	AUTO_FREE struct kernel_spec *specs = xcalloc(words->count, sizeof(*specs));

	for (size_t i = 0; i < words->count; i++) {
		if (config_resolve(config, words->items[i], &specs[i], err))
			return -1;
		if (!kernel_spec_has_source(&specs[i]))
			return error_set(err,
					 "\"%s\" is whichever kernel is running; give one to boot",
					 words->items[i]);
		choice_apply(choice, config, &specs[i]);
		revisions_append(revisions, words->items[i], &specs[i]);
	}
	return choice_check(choice, specs, words->count, err);
}

int choice_testbed(const struct kernel_choice *choice, struct config *config, const char *word,
		   struct progress *progress, struct testbed *testbed, struct error *err)
{
	*testbed =
		(struct testbed){ .cpu = choice->cpu, .tune = choice->tune, .progress = progress };
	if (word && config_resolve(config, word, &testbed->spec, err))
		return -1;
	choice_apply(choice, config, &testbed->spec);
	return 0;
}
