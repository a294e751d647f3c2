#include "harness/cmd/probing.h"

int probing_open(struct probing *probing, const struct probing_args *args, struct probe *probe,
		 struct progress *progress, struct error *err)
{
	struct kernel_spec *common = &probing->revisions.common;

	*probe = (struct probe){
		.revisions = &probing->revisions,
		.config = &probing->config,
		.workload = { .event_sets = &probing->event_sets, .quick = args->selection.quick },
		.cpu = args->choice.cpu,
		.tune = args->choice.tune,
		.criteria = { .threshold_pct = args->threshold_pct },
		.progress = progress,
	};
	if (config_load(&probing->config, args->choice.config, err) ||
	    select_event_sets(&args->selection, &probing->config, &probing->event_sets, err) ||
	    select_cases(&args->selection, &probing->event_sets, &probing->cases, err))
		return -1;
	*common = args->choice.spec;
	common->git = config_keep_path(&probing->config, NULL, common->git);
	common->kconfig = config_keep_path(&probing->config, NULL, common->kconfig);
	return 0;
}

void probing_free(struct probing *probing)
{
	revisions_free(&probing->revisions);
	strvec_free(&probing->cases);
	dict_free(&probing->event_sets);
	config_free(&probing->config);
}
