# shellcheck shell=bash
# The exact target's figures do not depend on the boot or on the microbench's compiler.
. "$ROOT/tests/lib/guest.sh"

test_two_arm64_boots_agree() {
	guest_kernel arm64
	two_boots_agree 400
}

test_microbenches_from_gcc_and_clang_agree() {
	local cases=(--case={enable,disable,read}/{sw/'*',hw/1/'*'})

	need clang
	if [ "$(uname -m)" = x86_64 ]; then guest_kernel amd64; else guest_kernel arm64; fi
	make -s -C "$ROOT" O="$PWD/clang" CC=clang "$PWD/clang/microbench-$(kernel_fact "$image" arch)"
	cp "$PERFCOST" clang/perfcost
	clang/perfcost run --kernel "$image" --name clang --results store "${cases[@]}" >/dev/null &
	expect 0 perfcost run --kernel "$image" --name gcc --results store "${cases[@]}"
	wait $!
	[ "$(env_value store/gcc/*/env.csv plan)" != "$(env_value store/clang/*/env.csv plan)" ]
	figures store/gcc/*/results.csv "$WARM_CALLS" >gcc
	holds "$(wc -l <gcc) > 150"
	diff gcc <(figures store/clang/*/results.csv "$WARM_CALLS")
}
