# shellcheck shell=bash
# A git repository of real kernel source, from Debian's source package. It lives in the tests'
# cache and every slow test uses it, so that they share one work tree and one full build.
. "$ROOT/tests/lib/git.sh"

# Drivers that the built-in config leaves out are most of the source. Their Kconfig files stay.
unpack_linux() {
	local folder skipped=()

	for folder in drivers/{gpu/drm/amd,net,staging,media,scsi,infiniband,iio} sound \
		arch/{alpha,arc,ia64,m68k,mips,parisc,powerpc,riscv,s390,sh,sparc,xtensa}; do
		skipped+=("--exclude=linux-source-[0-9].[0-9]/$folder/*.[chS]")
		skipped+=("--exclude=linux-source-[0-9].[0-9][0-9]/$folder/*.[chS]")
	done
	mkdir "$2"
	tar -xf "$1" -C "$2" --strip-components=1 --no-same-owner "${skipped[@]}" \
		--exclude='tools/testing' --exclude='tools/perf' --exclude='Documentation/*/*' \
		--exclude='*.dts' --exclude='*.dtsi'
}

# linux_repo: prints the repository's path. Its tag "base" is the unchanged source.
linux_repo() {
	local tarball repo

	need git make gcc flex bison bc xz
	tarball=$(compgen -G '/usr/src/linux-source-*.tar.xz' | sort -V | head -n 1) ||
		skip "the package linux-source is not installed"
	repo=$XDG_CACHE_HOME/linux-$(stat -c %s "$tarball")
	if [ ! -d "$repo" ]; then
		rm -rf "$repo.new"
		mkdir -p "$XDG_CACHE_HOME"
		unpack_linux "$tarball" "$repo.new"
		git -C "$repo.new" init -q -b main
		git -C "$repo.new" config core.compression 0
		git -C "$repo.new" config gc.auto 0
		git -C "$repo.new" add --force .
		git -C "$repo.new" commit -qm "Import the source"
		git -C "$repo.new" tag base
		mv "$repo.new" "$repo"
	fi
	git -C "$repo" checkout -qf --detach base
	echo "$repo"
}

# insert_code FILE FUNCTION STATEMENT: puts it after the function's declarations
insert_code() {
	awk -v head="^[a-z].*[ *]$2\\\\(" -v code="$3" '
		!state && $0 ~ head { state = 1 }
		state == 1 && /;$/ { state = 0 }
		state == 1 && /^\{/ { state = 2; print; next }
		state == 2 && (/^$/ || /^\t(if|return|lockdep|[a-z_]+\()/) { print "\t" code; state = 3 }
		{ print }
		END { exit state != 3 }' "$1" >"$1.new" || fail "$1 has no function $2"
	mv "$1.new" "$1"
}

# nops COUNT: a statement of that many instructions, which the inliner takes for a small one
nops() {
	echo "asm_inline volatile(\".rept $1; nop; .endr\");"
}
