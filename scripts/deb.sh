#!/usr/bin/env bash
# deb.sh BUILD: makes a Debian package in BUILD, without root, and prints its path.
set -euo pipefail
umask 022

for program in dpkg-deb dpkg-shlibdeps; do
	if ! command -v "$program" >/dev/null; then
		echo "$program is not installed. It is in the package dpkg-dev, which \"make deps\" installs." >&2
		exit 2
	fi
done

scripts=$(cd "$(dirname "$0")" && pwd)
build=$1
version=$("$build/perfcost" --version | cut -d' ' -f2)
arch=$(dpkg --print-architecture)
package=$build/perfcost_${version}_$arch.deb
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tree=$work/debian/perfcost

DESTDIR=$tree PREFIX=/usr "$scripts/install.sh" install "$build"
# The microbenches stay as they were built, so that their runs match those from a checkout.
strip "$tree/usr/bin/perfcost"
gzip -9n "$tree/usr/share/man/man1/perfcost.1"
mv "$tree"/usr/share/doc/perfcost/{LICENSE,copyright}
ln -s copyright "$tree/usr/share/doc/perfcost/LICENSE"

# dpkg-shlibdeps wants to find itself in a source package.
mkdir "$tree/DEBIAN"
touch "$work/debian/control"
libraries=$(cd "$work" && dpkg-shlibdeps -O debian/perfcost/usr/bin/perfcost)

cat >"$tree/DEBIAN/control" <<EOF
Package: perfcost
Version: $version
Architecture: $arch
Maintainer: ${DEBFULLNAME:-The perfcost authors} <${DEBEMAIL:-root@localhost}>
Installed-Size: $(du -sk "$tree/usr" | cut -f1)
Depends: ${libraries#shlibs:Depends=}, gnuplot-nox | gnuplot
Recommends: qemu-system-x86, qemu-system-arm, git, openssh-client
Suggests: make, gcc, flex, bison, bc, libelf-dev, libssl-dev, ccache, bash-completion
Section: devel
Priority: optional
Description: measure what Linux perf_event calls cost
 perfcost measures perf_event calls across event counts, group shapes and
 kernels, either timed on real hardware or as exact instruction counts under
 QEMU. It compares kernels, draws graphs, and names the commit and the
 function behind a regression.
EOF
(cd "$tree" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
dpkg-deb --root-owner-group -Zgzip --build "$tree" "$work/package.deb" >/dev/null
mv "$work/package.deb" "$package"
echo "$package"
