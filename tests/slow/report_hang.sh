# shellcheck shell=bash
. "$ROOT/tests/lib/site.sh"

test_a_gnuplot_that_hangs_is_ended_and_named() {
	usual_store store
	mkdir bin
	printf '%s\n' '#!/bin/sh' "echo \$\$ >'$PWD/pid'" 'exec sleep 600' >bin/gnuplot
	chmod +x bin/gnuplot
	PATH=$PWD/bin:$PATH expect 2 perfcost report --results store --out site
	has err 'gnuplot hangs on the graph'
	[ ! -e "/proc/$(cat pid)" ] || fail 'gnuplot is still there'
	same "$(ls -A site)" ''
}
