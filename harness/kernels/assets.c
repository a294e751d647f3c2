#include "harness/util/embed.h"

EMBED(kconfig_builtin, "harness/kernels/assets/builtin.config");
