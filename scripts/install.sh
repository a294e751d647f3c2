#!/usr/bin/env bash
# install.sh install BUILD | uninstall: puts perfcost under $DESTDIR$PREFIX, or takes it away.
# The program finds its microbenches relative to itself, so the tree can be moved as a whole.
set -euo pipefail
umask 022

checkout=$(cd "$(dirname "$0")/.." && pwd)
prefix=${PREFIX-/usr/local}
# A shell leaves the tilde of PREFIX=~/.local alone unless it is bash.
[[ $prefix != \~ && $prefix != \~/* ]] || prefix=$HOME${prefix#\~}
if [[ -n $prefix && $prefix != /* ]]; then
	echo "PREFIX must be an absolute path, and \"$prefix\" is not." >&2
	exit 2
fi
root=${DESTDIR:-}$prefix
program=$root/bin/perfcost
libexec=$root/libexec/perfcost
header=$root/include/perfcost.h
manual=$root/share/man/man1/perfcost.1
completion=$root/share/bash-completion/completions/perfcost
doc=$root/share/doc/perfcost

# put MODE FROM TO
put() {
	install -D -m "$1" -- "$2" "$3" && return
	echo "Run it with sudo, or give a PREFIX of your own, such as PREFIX=~/.local." >&2
	exit 2
}

# The documentation keeps its layout, so that its links work.
documents() {
	(cd "$checkout" && find LICENSE kernels.conf docs examples/*.c -type f && find . -maxdepth 1 -name README.md)
}

install_all() {
	local build=$1 file

	put 755 "$build/perfcost" "$program"
	for file in "$build"/microbench-{x86_64,arm64}; do
		if [ -e "$file" ]; then
			put 755 "$file" "$libexec/${file##*/}"
		else
			rm -f -- "$libexec/${file##*/}"
			echo "Without a cross compiler there is no ${file##*/}: such kernels cannot be measured." >&2
		fi
	done
	put 644 "$build/trace-plugin.so" "$libexec/trace-plugin.so"
	put 644 "$checkout/microbench/perfcost.h" "$header"
	put 644 "$build/perfcost.1" "$manual"
	put 644 "$build/perfcost.bash" "$completion"
	while read -r file; do
		put 644 "$checkout/$file" "$doc/$file"
	done < <(documents)
}

uninstall_all() {
	local file

	rm -f -- "$program" "$libexec"/{microbench-{x86_64,arm64},trace-plugin.so} "$header" \
		"$manual" "$completion"
	while read -r file; do
		rm -f -- "$doc/$file"
	done < <(documents)
	for file in "$libexec" "$doc"; do
		[ ! -d "$file" ] || find "$file" -type d -empty -delete
	done
}

case ${1:-} in
install) install_all "$2" ;;
uninstall) uninstall_all ;;
*)
	echo "usage: $0 install BUILD | uninstall" >&2
	exit 2
	;;
esac
