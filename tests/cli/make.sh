# shellcheck shell=bash
# "make bench", and what it does when something is missing or wrong.
. "$ROOT/tests/lib/native.sh"

bench() {
	make -s -C "$ROOT" -o all O="$BUILD" bench RESULTS="$PWD/my store" SITE="$PWD/my site" \
		CONFIG="$PWD/kernels.conf" CASE=syscall "$@"
}

test_bench_ends_with_the_path_of_the_page() {
	need gnuplot
	echo 'kernel "host" { }' >kernels.conf
	expect 0 bench
	has out '^  syscall +[0-9]'
	same "$(tail -n 1 out)" "$PWD/my site/index.html"
}

test_a_tilde_that_the_shell_left_alone_is_the_home_folder() {
	need gnuplot
	mkdir home
	echo 'kernel "host" { }' >home/my.conf
	# shellcheck disable=SC2088 # as sh passes them
	HOME=$PWD/home expect 0 bench RESULTS='~/my  r' SITE='~/site' CONFIG='~/my.conf'
	same "$(tail -n 1 out)" "$PWD/home/site/index.html"
	HOME=$PWD/home expect 0 perfcost run --case syscall --results=~/r --config=~/my.conf
	has home/r/host/*/results.csv syscall
	has "home/my  r"/host/*/results.csv syscall
	same "$(find . "$ROOT" -maxdepth 1 -name '~')" ''
}

test_a_refused_run_shows_no_old_results() {
	need gnuplot
	echo 'kernel "host" { }' >kernels.conf
	expect 0 bench
	expect 2 bench ARGS=--qiuck
	same "$(cat out)" ''
}

test_one_bad_kernel_fails_bench_after_the_others_are_drawn() {
	need gnuplot
	printf 'kernel "bad" { image = "kernels.conf" }\nkernel "host" { }\n' >kernels.conf
	expect 2 bench
	has err '^perfcost: bad: '
	same "$(tail -n 1 out)" "$PWD/my site/index.html"
}

test_bench_names_a_missing_package_and_installs_nothing() {
	local program

	mkdir bin
	for program in bash cat env find id make nproc sed sort tr uname; do
		ln -s "$(command -v "$program")" bin/
	done
	printf '#!/bin/sh\n: >"%s/installed"\n' "$PWD" >bin/apt-get
	chmod +x bin/apt-get
	expect 2 env PATH="$PWD/bin" make -s -C "$ROOT" -o all O="$BUILD" bench RESULTS="$PWD/store"
	has err 'not installed: gnuplot-nox'
	has err 'make deps'
	same "$(find . -name installed -o -name store)" ''
}
