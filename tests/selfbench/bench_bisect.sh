# shellcheck shell=bash
# How many times a bisect runs make, for one exact step among N revisions.
. "$ROOT/tests/lib/kernels.sh"
. "$ROOT/tests/lib/fake_tree.sh"

need qemu-system-x86_64 jq
one=$(debian_kernel amd64)
other=$(debian_image linux-image-6.12-cloud-amd64)

# count_builds SHAPE GOOD CULPRIT
count_builds() {
	local revisions limit

	revisions=$(git -C "$tree" rev-list --count "$2..main")
	limit=$(awk -v n="$revisions" 'BEGIN { while (2 ^ bits < n) bits++; print bits + 3 }')
	expect 0 perfcost bisect --case disable/sw/1/group --threshold 0 --no-explain --format json \
		--git "$tree" --good "$2" --bad main
	same "$(jq -r '.culprits[].id' out)" "$3"
	target "builds to bisect $revisions revisions, $1" "$(wc -l <builds)" "$limit"
}

fake_tree straight "$one"
good=$(git -C "$tree" rev-parse HEAD)
filler straight 76
culprit=$(change image1 "$other")
filler straight 51
count_builds "in a line" "$good" "$culprit"

fake_tree merges "$one"
good=$(change merges 0)
for branch in {1..10}; do
	git -C "$tree" checkout -q -b "topic$branch" "$good"
	filler "topic$branch" 4
	[ "$branch" -ne 7 ] || culprit=$(change image1 "$other")
	filler "topic$branch" 5
	git -C "$tree" checkout -q main
	git -C "$tree" merge -q --no-ff --no-edit "topic$branch"
done
count_builds "on ten merged branches" "$good" "$culprit"
