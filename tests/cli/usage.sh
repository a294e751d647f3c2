# shellcheck shell=bash

test_no_command_prints_the_overview_as_an_error() {
	expect 2 perfcost
	has err '^usage: perfcost COMMAND'
}

test_an_unknown_command_is_named() {
	expect 2 perfcost frobnicate
	has err 'unknown command "frobnicate"'
}

test_output_that_cannot_be_written_is_an_error() {
	local status=0

	perfcost --version >/dev/full 2>err || status=$?
	same "$status" 2
	has err 'cannot write to standard output: No space'
}
