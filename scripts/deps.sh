#!/usr/bin/env bash
# The packages that perfcost needs.
#   deps.sh check GROUP...   name what is missing, and install nothing
#   deps.sh install GROUP... install what is missing
set -euo pipefail

if [ "$(uname -m)" = aarch64 ]; then
	cross=x86_64-linux-gnu cross_packages=gcc-x86-64-linux-gnu,libc6-dev-amd64-cross
else
	cross=aarch64-linux-gnu cross_packages=gcc-aarch64-linux-gnu,libc6-dev-arm64-cross
fi

# Each row: the group, how to tell that it is there, then the packages on Debian, Fedora and Arch.
table() {
	cat <<-EOF
		build   program:${CC:-cc}            gcc,libc6-dev       gcc                 gcc
		build   library:libc.a               libc6-dev           glibc-static        glibc
		build   program:pkg-config           pkg-config          pkgconf-pkg-config  pkgconf
		build   header:csv.h                 libcsv-dev          libcsv-devel        libcsv
		build   header:hwloc.h               libhwloc-dev        hwloc-devel         hwloc
		build   header:confuse.h             libconfuse-dev      libconfuse-devel    confuse
		build   header:perfmon/pfmlib.h      libpfm4-dev         libpfm-devel        libpfm
		build   header:archive.h             libarchive-dev      libarchive-devel    libarchive
		build   header:nettle/sha2.h         nettle-dev          nettle-devel        nettle
		build   header:jansson.h             libjansson-dev      jansson-devel       jansson
		build   header:libsmartcols/libsmartcols.h libsmartcols-dev libsmartcols-devel util-linux-libs
		build   header:gelf.h                libelf-dev          elfutils-libelf-devel libelf
		build   header:elfutils/libdw.h      libdw-dev           elfutils-devel      libelf
		build   header:capstone/capstone.h   libcapstone-dev     capstone-devel      capstone
		build   header:expat.h               libexpat1-dev       expat-devel         expat
		graphs  program:gnuplot              gnuplot-nox         gnuplot-minimal     gnuplot
		publish program:rsync                rsync               rsync               rsync
		guests  program:qemu-system-x86_64   qemu-system-x86     qemu-system-x86-core qemu-system-x86
		guests  program:qemu-system-aarch64  qemu-system-arm     qemu-system-aarch64-core qemu-system-aarch64
		guests  cross:libc.a                 $cross_packages     gcc-$cross          $cross-gcc
		kernels program:git                  git                 git                 git
		kernels program:flex                 flex                flex                flex
		kernels program:bison                bison               bison               bison
		kernels program:bc                   bc                  bc                  bc
		kernels program:xz                   xz-utils            xz                  xz
		kernels header:openssl/ssl.h         libssl-dev          openssl-devel       openssl
		hosts   program:ssh                  openssh-client      openssh-clients     openssh
		tests   header:cmocka.h              libcmocka-dev       libcmocka-devel     cmocka
		tests   program:chromium             chromium            chromium            chromium
		tests   program:node                 nodejs              nodejs              nodejs
		tests   program:xmllint              libxml2-utils       libxml2             libxml2
		tests   program:man                  man-db              man-db              man-db
		tests   program:dpkg-shlibdeps       dpkg-dev            -                   -
		tests   file:/usr/src/linux-source-*.tar.xz linux-source -                  -
		tests   program:sshd                 openssh-server      openssh-server      openssh
		tests   program:parallel             parallel            parallel            parallel
		tests   program:jq                   jq                  jq                  jq
		tests   program:pgrep                procps              procps-ng           procps-ng
		tests   file:/usr/share/i18n/locales/de_DE locales       glibc-locale-source glibc
		tests   program:strace               strace              strace              strace
		tests   file:/usr/bin/time           time                time                time
		tests   program:clang                clang               clang               clang
		tests   file:/usr/lib*/clang/*/lib/*/libclang_rt.fuzzer*.a libclang-rt-dev compiler-rt compiler-rt
		tests   program:clang-format         clang-format        clang-tools-extra   clang
		tests   program:clang-tidy           clang-tidy          clang-tools-extra   clang
		tests   program:shellcheck           shellcheck          ShellCheck          shellcheck
	EOF
}

if command -v apt-get >/dev/null; then
	column=0 installer=(apt-get install -y --no-install-recommends)
elif command -v dnf >/dev/null; then
	column=1 installer=(dnf install -y)
elif command -v pacman >/dev/null; then
	column=2 installer=(pacman -S --needed --noconfirm)
else
	column=0 installer=()
fi

present() {
	local what=${1#*:} compiler

	read -ra compiler <<<"${CC:-cc}"
	case $1 in
	program:*) PATH=$PATH:/usr/sbin:/sbin command -v "$what" >/dev/null ;;
	header:*) "${compiler[@]}" -M -x c - <<<"#include <$what>" &>/dev/null ;;
	library:*) [ -e "$("${compiler[@]}" -print-file-name="$what" 2>/dev/null)" ] ;;
	cross:*) [ -e "$("$cross-gcc" -print-file-name="$what" 2>/dev/null)" ] ;;
	file:*) compgen -G "$what" >/dev/null ;;
	esac
}

# Prints the missing packages of the named groups, or of all. A "-" stands for no package.
missing() {
	local row

	while read -ra row; do
		[ $# -eq 0 ] || [[ " $* " == *" ${row[0]} "* ]] || continue
		present "${row[1]}" || tr , '\n' <<<"${row[-3 + column]}"
	done < <(table) | sed '/^-$/d' | sort -u
}

check() {
	local packages

	mapfile -t packages < <(missing "$@")
	[ ${#packages[@]} -gt 0 ] || return 0
	echo "perfcost needs these packages, which are not installed: ${packages[*]}" >&2
	echo 'Run "make deps" to install them.' >&2
	return 1
}

# Prints those that apt has. Ubuntu lacks some test packages by these names, and their tests skip.
available() {
	local package

	for package; do
		if [[ $(LC_ALL=C apt-cache policy "$package") =~ Candidate:\ [0-9] ]]; then
			echo "$package"
		else
			echo "apt has no package $package; going on without it." >&2
		fi
	done
}

install() {
	local packages as_root=(env DEBIAN_FRONTEND=noninteractive)

	mapfile -t packages < <(missing "$@")
	if [ ${#packages[@]} -eq 0 ]; then
		echo "All that perfcost needs is installed."
		return
	fi
	if [ ${#installer[@]} -eq 0 ]; then
		echo "No apt-get, dnf or pacman here. Install what Debian calls: ${packages[*]}" >&2
		return 1
	fi
	[ "$(id -u)" -eq 0 ] || as_root=(sudo "${as_root[@]}")
	echo "Installing: ${packages[*]}"
	if [ "${installer[0]}" = apt-get ]; then
		"${as_root[@]}" apt-get update -qq || echo "Going on with the package lists as they are." >&2
		mapfile -t packages < <(available "${packages[@]}")
	fi
	"${as_root[@]}" "${installer[@]}" "${packages[@]}"
}

case ${1:-} in
check) check "${@:2}" ;;
install) install "${@:2}" ;;
*)
	echo "usage: $0 check|install GROUP..." >&2
	exit 2
	;;
esac
