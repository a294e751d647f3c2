# shellcheck shell=bash
# An exact run and an explanation, against one plain boot of the same image.
# shellcheck disable=SC2154 # timed sets $seconds
. "$ROOT/tests/lib/kernels.sh"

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

need qemu-system-x86_64
[ "$(uname -m)" = x86_64 ] || skip "the empty init is built for this machine"
old=$(debian_image linux-image-6.1.0-52-cloud-amd64)
new=$(debian_image linux-image-6.1.0-53-cloud-amd64)

# Taking turns, so that a change in the machine's speed hits all three alike.
for turn in 1 2 3; do
	time_plain_boot "$new"
	echo "$seconds" >>plain
	timed "$PERFCOST" run --kernel "$new" --results "results$turn"
	echo "$seconds" >>suite
	timed "$PERFCOST" explain --case disable/sw/1/group "$old" "$new"
	echo "$seconds" >>explain
done
plain=$(sort -n plain | sed -n 2p)
suite=$(sort -n suite | sed -n 2p)
explain=$(sort -n explain | sed -n 2p)
target "exact core suite ($suite s) over a plain boot ($plain s)" "$(ratio "$suite" "$plain")" 1
target "explaining two kernels ($explain s) over a plain boot" "$(ratio "$explain" "$plain")" 2
