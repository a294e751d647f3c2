# shellcheck shell=bash

make_here() {
	make -s -C "$ROOT" O="$(realpath --relative-to="$ROOT" "$BUILD")" "$@"
}

test_install_honours_prefix_and_destdir_and_uninstall_takes_only_its_own() {
	local tree='the stage/opt/my tools'

	umask 077
	expect 0 make_here install DESTDIR="$PWD/the stage" PREFIX='/opt/my tools'
	ls "$tree"/share/{man/man1/perfcost.1,bash-completion/completions/perfcost,doc/perfcost/docs/site.md} \
		"$tree"/{include/perfcost.h,libexec/perfcost/trace-plugin.so} >/dev/null
	same "$(find 'the stage' ! -perm -o+r)" ''
	expect 0 "$tree/bin/perfcost" list --unchecked
	has out '^enable/sw/1/group$'
	touch "$tree/bin/other" "$tree/share/doc/perfcost/notes"
	expect 0 make_here uninstall DESTDIR="$PWD/the stage" PREFIX='/opt/my tools'
	same "$(find 'the stage' -type f -printf '%f\n' | sort | xargs)" 'notes other'
}

test_install_refuses_a_prefix_that_is_relative_or_cannot_be_written() {
	expect 2 make_here install DESTDIR="$PWD/" PREFIX=here
	has err 'PREFIX must be an absolute path'
	touch file
	expect 2 make_here install PREFIX="$PWD/file"
	has err 'give a PREFIX of your own'
}
