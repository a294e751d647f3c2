#include "harness/hosts/assets.h"

#include "harness/util/embed.h"

EMBED(script_agent, "harness/hosts/assets/agent.sh");
EMBED(script_kexec_load, "harness/hosts/assets/kexec-load.sh");
EMBED(script_check_modules, "harness/hosts/assets/check-modules.sh");
EMBED(script_kexec_start, "harness/hosts/assets/kexec-start.sh");
