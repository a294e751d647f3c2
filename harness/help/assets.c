#include "harness/help/assets.h"

#include "harness/util/embed.h"

EMBED(asset_manual_head, "harness/help/assets/head.roff");
EMBED(asset_manual_tail, "harness/help/assets/tail.roff");
EMBED(asset_completion, "harness/help/assets/completion.bash");
