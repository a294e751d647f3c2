#include "harness/util/embed.h"

EMBED(reach_table, "harness/code/assets/reach.txt");
