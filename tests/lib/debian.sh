# shellcheck shell=bash
# A fresh, minimal Debian in a folder, from this machine's own archive.

# debian_archive: the address that apt has for Debian itself
debian_archive() {
	# shellcheck disable=SC2016 # apt expands it
	apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1
}

# fresh_debian SUITE DIR: unpacks a new one in DIR. The cache keeps its tarball for a week.
fresh_debian() {
	local tarball=$XDG_CACHE_HOME/debian-$1.tar

	need debootstrap unshare chroot
	[ "$(id -u)" -eq 0 ] || skip "only root can make a fresh Debian"
	mkdir -p "$XDG_CACHE_HOME" "$2"
	if [ -n "$(find "$tarball" -mtime -7 2>/dev/null)" ]; then
		tar -xf "$tarball" -C "$2"
	else
		debootstrap --variant=minbase "$1" "$2" "$(debian_archive)" >debootstrap.log 2>&1 ||
			fail "$(tail debootstrap.log)"
		rm "$2"/var/cache/apt/archives/*.deb
		# The folder is thrown away, so dpkg need not wait for the disk.
		echo force-unsafe-io >"$2/etc/dpkg/dpkg.cfg.d/unsafe-io"
		tar -cf "$tarball.$$" -C "$2" .
		mv "$tarball.$$" "$tarball"
	fi
	# It reaches the archive as this machine does.
	cp /etc/resolv.conf /etc/hosts "$2/etc"
	apt-config dump Acquire::http Acquire::https >"$2/etc/apt/apt.conf.d/90host"
}

# in_debian DIR COMMAND...: runs it there, as root and in /. Its mounts end with it.
in_debian() {
	# shellcheck disable=SC2016 # the inner shell expands these
	unshare --mount sh -ec '
		for folder in dev proc sys; do mount --rbind "/$folder" "$1/$folder"; done
		exec chroot "$@"' in_debian "$1" \
		env -u TMPDIR -u XDG_CACHE_HOME -u BUILD -u ROOT -u PERFCOST HOME=/root \
		PATH=/usr/sbin:/usr/bin:/sbin:/bin DEBIAN_FRONTEND=noninteractive "${@:2}"
}

# copy_project DIR: puts the project's sources in DIR/perfcost, without anything built
copy_project() {
	mkdir "$1/perfcost"
	tar -c -C "$ROOT" --exclude=./.git --exclude=./build . | tar -x -C "$1/perfcost"
}
