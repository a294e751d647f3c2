# shellcheck shell=bash
# The yardstick of the speed targets for guests.

# time_plain_boot BZIMAGE: boots it with "-icount shift=0" to an empty init, and sets $seconds
time_plain_boot() {
	cat >init.c <<-'END'
		#include <stdio.h>
		#include <sys/reboot.h>
		#include <termios.h>
		int main(void) { puts("reached init"); tcdrain(1); return reboot(RB_AUTOBOOT); }
	END
	"${CC:-cc}" -static -O2 -o init init.c
	# A cpio header: inode, mode, owner, group, links, time, size, four devices, name size, sum.
	{
		printf '070701' && printf '%08x' 1 $((0100755)) 0 0 1 0 "$(stat -c %s init)" 0 0 0 0 5 0
		printf 'init\0\0' && cat init
	} >initramfs
	truncate -s %4 initramfs
	timed qemu-system-x86_64 -nodefaults -display none -no-reboot -serial stdio -m 512 \
		-accel tcg -cpu max -icount shift=0,sleep=off -kernel "$1" -initrd initramfs \
		-append 'console=ttyS0 quiet nokaslr panic=-1' </dev/null
	has out 'reached init'
}
