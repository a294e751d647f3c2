# shellcheck shell=bash
# The README's two commands on a minimal Debian that has only make and gcc-multilib.
. "$ROOT/tests/lib/debian.sh"

installed() {
	# shellcheck disable=SC2016 # dpkg-query expands these
	in_debian debian dpkg-query -W -f '${db:Status-Abbrev}${Package}\n' | sed -n 's/^ii //p' | sort >"$1"
}

test_the_readmes_commands_install_what_they_need_and_remove_nothing() {
	local suite make=(in_debian debian make --no-print-directory -C /perfcost CFLAGS=-O0)

	[ "$(uname -m)" = x86_64 ] || skip_hardware "gcc-multilib is for x86"
	suite=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
	fresh_debian "$suite" debian
	printf '%s\n' '#!/bin/sh' 'exit 101' | install /dev/stdin debian/usr/sbin/policy-rc.d
	expect 0 in_debian debian apt-get install -y --no-install-recommends make gcc-multilib
	copy_project debian
	installed before

	expect 0 "${make[@]}" deps bench ARGS='--quick --case syscall'
	has debian/perfcost/results/site/index.html syscall
	installed measuring
	lacks measuring '^(qemu|gcc-aarch64|chromium|openssh|flex)'

	# This is "make deps test" up to the tests themselves, which are running already.
	expect 0 "${make[@]}" deps OTHER_GOALS=test
	has err 'Leaving out the cross compiler: apt would remove gcc-multilib'
	installed testing
	has testing '^qemu-system-x86$'
	lacks testing '^openssh-server$'
	same "$(comm -23 before testing)" ''
	expect 0 in_debian debian /perfcost/scripts/deps.sh check build graphs guests kernels hosts tests lint
}
