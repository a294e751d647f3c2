#!/usr/bin/env bash
# Prints a kernels.conf for "make demo": three x86-64 and two arm64 Debian cloud kernels, from the
# oldest to the newest that this machine's apt sources have. It needs no root.
set -euo pipefail

if ! command -v apt-get >/dev/null; then
	echo 'The demo fetches Debian kernels with apt-get, which is not installed.' >&2
	echo 'Measure a kernel of your own instead: make bench KERNEL=path' >&2
	exit 2
fi
state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT

# packages ARCH: the packages of single releases, oldest first
packages() {
	local options=(-o "APT::Architecture=$1" -o "APT::Architectures=$1"
		-o "Dir::State::lists=$state/$1" -o "Dir::Cache=$state/$1"
		-o Dir::State::status=/dev/null -o "APT::Sandbox::User=$(id -un)")

	mkdir -p "$state/$1/partial"
	apt-get "${options[@]}" -qq update >&2 || true
	apt-cache "${options[@]}" pkgnames linux-image- |
		sed -En "/^linux-image-[0-9]+\.[0-9]+\.[0-9].*-cloud-$1\$/p" | sort -V
}

# sections ARCH COUNT
sections() {
	local all i package

	mapfile -t all < <(packages "$1")
	if [ ${#all[@]} -eq 0 ]; then
		echo "The apt sources have no linux-image-*-cloud-$1; the demo needs Debian's archive." >&2
		exit 2
	fi
	for ((i = 0; i < $2; i++)); do
		package=${all[i * (${#all[@]} - 1) / ($2 - 1)]}
		echo "kernel \"${package#linux-image-}\" { apt = \"$package\" }"
	done | uniq
}

sections amd64 3
sections arm64 2
