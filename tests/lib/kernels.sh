# shellcheck shell=bash
# Real kernels for tests, kept in the tests' cache. Each function prints a path or skips the test.
# Assign the result, as in image=$(debian_kernel amd64): in an argument, a skip would be lost.

# kernel_fact KERNEL KEY: a value that "perfcost prepare" prints, such as unpacked or kernel_release
kernel_fact() {
	local output

	if ! output=$("$BUILD/perfcost" prepare "$1" 2>&1); then
		case $output in
		*"apt sources have no package"*) skip "${1#apt:} is not in this machine's apt sources" ;;
		*"is not installed"*) skip "apt is not installed" ;;
		*) fail "$output" ;;
		esac
	fi
	sed -n "s/^$2=//p" <<<"$output"
}

# debian_kernel amd64|arm64: the bzImage or Image of the current Debian cloud kernel
debian_kernel() {
	kernel_fact "apt:linux-image-cloud-$1" image
}

# debian_image PACKAGE: the bzImage or Image in a package such as linux-image-6.1.0-53-cloud-amd64
debian_image() {
	kernel_fact "apt:$1" image
}

# debian_package PACKAGE: its .deb
debian_package() {
	kernel_fact "apt:$1" package
}
