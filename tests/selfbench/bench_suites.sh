# shellcheck shell=bash disable=SC2154 # timed sets seconds and peak_mb
# How long each suite takes on the running kernel.
unset PERFCOST_WAIT

timed "$PERFCOST" run --quick
target "--quick" "$seconds" 10 s
timed "$PERFCOST" run --results core
target "core suite" "$seconds" 60 s
target "core suite, memory" "$peak_mb" 100 MB
# The released columns end with the note.
target "core suite, results.csv over its released columns" "$(ratio "$(cat core/*/*/results.csv | wc -c)" \
	"$(sed -E 's/(,[^,]*){9}$//; s/the machine was busy.*//' core/*/*/results.csv | wc -c)")" 2
timed "$PERFCOST" run --suite all
target "--suite all" "$seconds" 180 s
