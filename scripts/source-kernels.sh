#!/usr/bin/env bash
# source-kernels.sh DIR SUITE...: prints a kernels.conf that builds each Debian suite's source
# package with the built-in config and this machine's compiler. DIR keeps the sources.
set -euo pipefail

scripts=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
dir=$(realpath "$1")
state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
# The archive that offers the oldest version is the distribution's own.
archive=$(apt-cache madison linux-libc-dev | awk '$6 !~ /-security\// { uri = $5 } END { print uri }')
options=(-o "Dir::State::lists=$state/lists" -o "Dir::Cache=$state" -o Dir::State::status=/dev/null
	-o "Dir::Etc::sourcelist=$state/sources.list" -o Dir::Etc::sourceparts=/dev/null
	-o Acquire::Languages=none -o "APT::Sandbox::User=$(id -un)")

# import SUITE
import() {
	local package

	mkdir -p "$state/lists/partial"
	echo "deb $archive $1 main" >"$state/sources.list"
	apt-get "${options[@]}" -qq update
	package=$(apt-cache "${options[@]}" depends linux-source | sed -n 's/^ *Depends: //p')
	echo "fetching $package from $1"
	(cd "$state" && apt-get "${options[@]}" -qq download "$package")
	dpkg-deb -x "$state/$package"_*.deb "$state/$1"
	"$scripts/import-linux.sh" "$state/$1/usr/src/$package.tar.xz" "$dir/$1"
}

for suite in "${@:2}"; do
	[ -d "$dir/$suite" ] || import "$suite" >&2
	version=$(make -s -C "$dir/$suite" kernelversion)
	echo "kernel \"$version-builtin\" { git = \"$dir/$suite\"  track = \"one config and compiler\" }"
done
