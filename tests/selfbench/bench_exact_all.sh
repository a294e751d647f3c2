# shellcheck shell=bash disable=SC2154 # timed sets seconds
# The whole suite on one exact kernel of each architecture, boot included.
. "$ROOT/tests/lib/kernels.sh"

for arch in amd64 arm64; do
	image=$(debian_kernel "$arch")
	timed "$PERFCOST" run --suite all --kernel "$image"
	target "--suite all on an exact $arch kernel" "$seconds" 60 s
done
