#include "harness/sweep/inputs.h"

int inputs_load(struct inputs *inputs, const char *config_path, const struct selection *selection,
		struct workload *workload, struct error *err)
{
	if (config_load(&inputs->config, config_path, err) ||
	    select_event_sets(selection, &inputs->config, &inputs->event_sets, err) ||
	    select_cases(selection, &inputs->event_sets, &inputs->cases, err))
		return -1;
	workload->cases = &inputs->cases;
	workload->event_sets = &inputs->event_sets;
	workload->quick = selection->quick;
	return 0;
}

int inputs_load_sweep(struct inputs *inputs, const struct kernel_choice *choice,
		      const struct selection *selection, struct sweep_request *request,
		      struct error *err)
{
	request->config = &inputs->config;
	request->cpu = choice->cpu;
	request->tune = choice->tune;
	return inputs_load(inputs, choice->config, selection, &request->workload, err);
}

void inputs_free(struct inputs *inputs)
{
	strvec_free(&inputs->cases);
	dict_free(&inputs->event_sets);
	config_free(&inputs->config);
}
