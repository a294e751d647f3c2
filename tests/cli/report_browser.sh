# shellcheck shell=bash
. "$ROOT/tests/lib/site.sh"

# browse STORE KERNEL
browse() {
	need node "${CHROMIUM:-chromium}"
	expect 0 perfcost report --results "$1" --out 'the site'
	same "$(cat err)" ''
	# Chromium keeps a socket under TMPDIR, whose path must be short.
	HOME=$PWD TMPDIR=/tmp XDG_CACHE_HOME=$PWD timeout 300 node "$ROOT/tests/browser/site.mjs" 'the site' "$2"
}

test_the_debian_pages_show_the_step_and_work_in_a_browser() {
	browse "$ROOT/tests/data/debian" 6.1.0-53
	has 'the site/index.html' '27 insns in .*__event_disable'
}

test_the_pages_of_200_kernels_stay_readable_in_a_browser() {
	large_store store 200 36 1
	browse store 6.1.4
}
