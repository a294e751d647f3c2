#include "plot/assets.h"

#include "harness/util/embed.h"

EMBED(asset_common_gp, "plot/assets/common.gp");
EMBED(asset_history_gp, "plot/assets/history.gp");
EMBED(asset_boxes_gp, "plot/assets/boxes.gp");
EMBED(asset_curves_gp, "plot/assets/curves.gp");
EMBED(asset_spreads_gp, "plot/assets/spreads.gp");
EMBED(asset_bars_gp, "plot/assets/bars.gp");
EMBED(asset_heat_gp, "plot/assets/heat.gp");
EMBED(asset_flame_gp, "plot/assets/flame.gp");
EMBED(asset_compare_js, "plot/assets/compare.js");
EMBED(asset_site_css, "plot/assets/site.css");
EMBED(asset_site_js, "plot/assets/site.js");
EMBED(asset_key_html, "plot/assets/key.html");
