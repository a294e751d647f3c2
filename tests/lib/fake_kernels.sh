# shellcheck shell=bash
# Kernels that cannot boot, and an archive of their packages for the real apt to read.

# fake_kernel NAME [RELEASE [BUILD-ID-STYLE]]: kernels/NAME/vmlinux, with a banner and a build ID
fake_kernel() {
	local dir=kernels/$1

	mkdir -p "$dir"
	echo "Linux version ${2:-6.1.0} (built-as-$1@lab) (gcc 12) #1 SMP Fri Jan 2 2026" >"$dir/version"
	printf '.data\n.incbin "%s"\n.byte 0\n.text\n.globl _start\n_start:\n' "$dir/version" |
		cc -x assembler -nostdlib -static -Wl,--build-id="${3:-sha1}" -o "$dir/vmlinux" -
	objcopy -O binary --only-section=.note.gnu.build-id "$dir/vmlinux" "$dir/notes"
}

# fake_package SUITE PACKAGE DEPENDS [PATH=FILE]...: adds it to ./archive
fake_package() {
	local arch index entry dir=packages/$1/$2

	arch=$(dpkg --print-architecture)
	index=archive/dists/$1/main/binary-$arch
	mkdir -p "$dir/DEBIAN" "$index" "archive/$1"
	printf '%s\n' "Package: $2" 'Version: 1' "Architecture: $arch" 'Maintainer: t <t@example.invalid>' \
		${3:+"Depends: $3"} 'Description: a test' >"$dir/DEBIAN/control"
	for entry in "${@:4}"; do
		install -D "${entry#*=}" "$dir/${entry%%=*}"
	done
	dpkg-deb --root-owner-group -Zgzip --build "$dir" "archive/$1/$2.deb" >/dev/null
	printf '%s\n' "$(cat "$dir/DEBIAN/control")" "Filename: $1/$2.deb" \
		"Size: $(stat -c %s "archive/$1/$2.deb")" \
		"SHA256: $(sha256sum <"archive/$1/$2.deb" | cut -c 1-64)" '' >>"$index/Packages"
}

# fake_split_package SUITE RELEASE VMLINUX: as Debian splits a kernel, with linux-image-test for it
fake_split_package() {
	echo "CONFIG_OF=$2" >split.config
	fake_package "$1" linux-image-test "linux-image-$2 (= 1)"
	fake_package "$1" "linux-image-$2" "linux-base-$2 (= 1), linux-binary-$2 (= 1), linux-modules-$2 (= 1)"
	fake_package "$1" "linux-base-$2" '' "boot/config-$2=split.config"
	fake_package "$1" "linux-binary-$2" '' "usr/lib/modules/$2/vmlinuz=$3"
	fake_package "$1" "linux-modules-$2" ''
}

# From here on apt's one source is the suite "stable" of ./archive, and the cache is the test's own.
fake_archive() {
	need apt-get dpkg-deb
	export XDG_CACHE_HOME=$PWD/cache APT_CONFIG=$PWD/apt.conf
	mkdir -p etc-apt/{apt.conf,preferences,sources.list}.d
	echo "deb copy:$PWD/archive stable main" >etc-apt/sources.list
	printf '%s\n' "Dir::Etc \"$PWD/etc-apt\";" 'Acquire::AllowInsecureRepositories "true";' \
		'APT::Get::AllowUnauthenticated "true";' 'APT::Sandbox::User "root";' >apt.conf
	fake_package stable linux-libc-dev ''
}
