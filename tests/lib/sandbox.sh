#!/usr/bin/env bash
# sandbox.sh host|local BOX COMMAND...
# Runs a command that sees the folder BOX in place of every setting that perfcost can change, and
# that has no right to reboot or kexec. A "host" also gets its own processes, uptime, users and
# temporary folders. BOX is /run/box inside.
set -euo pipefail

if [ "$1" != inside ]; then
	unshare=(unshare --mount)
	[ "$1" = local ] || unshare+=(--pid --kill-child --mount-proc
		--time --boottime "-$(($(cut -d . -f 1 /proc/uptime) - 1))")
	[ "$(id -u)" -eq 0 ] || unshare+=(--map-root-user)
	exec "${unshare[@]}" "$0" inside "$(id -u)" "$@"
fi
uid=$2 kind=$3 start=$PWD
cd "$4"
shift 4

mount --bind run /run
mount --bind . /run/box
cd /run/box
mount --bind kernel /proc/sys/kernel
mount --bind pmus /sys/bus/event_source/devices
mount --bind cpu /sys/devices/system/cpu
if [ "$kind" = host ]; then
	mount --bind passwd /etc/passwd
	mount --bind var-tmp /var/tmp
	mount --bind tmp /tmp
	for file in /sys/kernel/notes /proc/version /proc/cmdline; do
		[ ! -e "running/${file##*/}" ] || mount --bind "running/${file##*/}" "$file"
	done
	if [ -e noexec ]; then
		mount -o remount,bind,noexec /var/tmp
		mount -o remount,bind,noexec /tmp
	fi
	# sshd cannot be root in a user namespace, where it finds no other user to become.
	[ "$uid" -eq 0 ] || set -- unshare --map-user="$uid" --map-group="$uid" "$@"
else
	cd "$start"
fi
exec setpriv --bounding-set=-sys_boot "$@"
