#!/usr/bin/env bash
# import-linux.sh TARBALL REPO: makes a git repository of a kernel's source, with the tag "base".
# It leaves out code that the built-in config does not build, which is most of the source.
set -euo pipefail

repo=$2.new
skipped=()
for folder in drivers/{gpu/drm/amd,net,staging,media,scsi,infiniband,iio} sound \
	arch/{alpha,arc,ia64,m68k,mips,parisc,powerpc,riscv,s390,sh,sparc,xtensa}; do
	skipped+=("--exclude=linux-source-[0-9].[0-9]/$folder/*.[chS]")
	skipped+=("--exclude=linux-source-[0-9].[0-9][0-9]/$folder/*.[chS]")
done
rm -rf "$repo"
mkdir -p "$repo"
tar -xf "$1" -C "$repo" --strip-components=1 --no-same-owner "${skipped[@]}" \
	--exclude='tools/testing' --exclude='tools/perf' --exclude='Documentation/*/*' \
	--exclude='*.dts' --exclude='*.dtsi'
git -C "$repo" init -q -b main
git -C "$repo" config core.compression 0
git -C "$repo" config gc.auto 0
git -C "$repo" add --force .
git -C "$repo" -c user.name=perfcost -c user.email=perfcost@localhost commit -qm "Import ${1##*/}"
git -C "$repo" tag base
mv "$repo" "$2"
