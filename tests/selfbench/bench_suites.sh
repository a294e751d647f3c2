# shellcheck shell=bash disable=SC2154 # timed sets seconds and peak_mb
# How long each suite takes on the running kernel.

timed "$PERFCOST" run --quick
target "--quick" "$seconds" 5 s
timed "$PERFCOST" run
target "core suite" "$seconds" 60 s
target "core suite, memory" "$peak_mb" 100 MB
timed "$PERFCOST" run --suite all
target "--suite all" "$seconds" 180 s
