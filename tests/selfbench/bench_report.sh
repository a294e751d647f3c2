# shellcheck shell=bash
# shellcheck disable=SC2154 # timed() sets $seconds and $peak_mb
. "$ROOT/tests/lib/site.sh"

large_store small 20 300 1
large_store large 200 300 1
timed "$PERFCOST" report --results small --out small-site
small_seconds=$seconds
timed "$PERFCOST" report --results large --out large-site
target 'report, 200 kernels x 300 cases' "$seconds" 30 s
target 'report, 200 kernels x 300 cases, peak memory' "$peak_mb" 300 MB
target 'report, 200 kernels against 20' "$(ratio "$seconds" "$small_seconds")" 12 times
