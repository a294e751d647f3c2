#!/usr/bin/env bash
# source-kernels.sh DIR SUITE...: prints a kernels.conf that builds each Debian suite's source
# package with the built-in config and this machine's compiler. DIR keeps the sources.
set -euo pipefail

scripts=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
dir=$(realpath "$1")
state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
options=(-o "Dir::State::lists=$state/lists" -o "Dir::Cache=$state" -o Dir::State::status=/dev/null
	-o "Dir::Etc::sourcelist=$state/sources.list" -o Dir::Etc::sourceparts=/dev/null
	-o Acquire::Languages=none -o "APT::Sandbox::User=$(id -un)")

# archive SUITE: Debian keeps its security suites in an archive of their own.
archive() {
	local label=Debian

	[[ $1 != *-security ]] || label=Debian-Security
	# shellcheck disable=SC2016 # apt expands it
	apt-get indextargets --format '$(REPO_URI)' "Label: $label" | sed -n 1p
}

# import SUITE
import() {
	local package

	mkdir -p "$state/lists/partial"
	echo "deb $(archive "$1") $1 main" >"$state/sources.list"
	apt-get "${options[@]}" -qq update
	package=$(apt-cache "${options[@]}" depends linux-source | sed -n 's/^ *Depends: //p')
	echo "fetching $package from $1"
	(cd "$state" && apt-get "${options[@]}" -qq download "$package")
	dpkg-deb -x "$state/$package"_*.deb "$state/$1"
	"$scripts/import-linux.sh" "$state/$1/usr/src/$package.tar.xz" "$dir/$1"
}

for suite in "${@:2}"; do
	[ -d "$dir/$suite" ] || import "$suite" >&2
	version=$(env -u MAKEFLAGS make -s -C "$dir/$suite" kernelversion)
	echo "kernel \"$version-builtin\" { git = \"$dir/$suite\" rev = \"base\" track = \"One config and compiler\" }"
done
