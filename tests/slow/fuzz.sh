# shellcheck shell=bash
# A short pass of each fuzzer, from a fixed seed. "make fuzz" is the long one.

# survives TARGET RUNS EDGES: the edges show that the seeds still reach into the parser.
survives() {
	expect 0 "$ROOT/tests/fuzz/run.sh" . -runs="$2" "$1"
	has out "^$1: $2 executions"
	holds "$(awk '{ print $4 }' out) >= $3"
}

test_event_specs_survive_fuzzing() {
	survives spec 20000 300
}

test_the_record_stream_survives_fuzzing() {
	survives stream 10000 120
}

test_result_rows_survive_fuzzing() {
	survives rows 10000 300
}

test_image_headers_survive_fuzzing() {
	survives image 50000 120
}

test_weaver_files_survive_fuzzing() {
	survives weaver 20000 80
}

test_profiles_survive_fuzzing() {
	survives profiles 20000 40
}
