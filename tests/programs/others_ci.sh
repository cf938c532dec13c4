#!/bin/bash
# Every pass on the programs that `make test` has no time for.
. "$(dirname "$0")/../support/lib.sh"
# shellcheck source=every_pass.sh
. "$HERE/every_pass.sh"

cp "$HERE"/data/* .
# Its own size is for timing.
sed -i 's/: 701;/: 37;/' ordinary.c
for program in ordinary.c paths.c scalars.f90 vectorize.m; do
    try_every_pass "$program"
done
assert_fired ordinary.c tile interchange
assert_fired scalars.f90 parallelize
run whet apply vectorize.m --passes vectorize
assert_equal "$(grep -c 'whet: vectorized' stdout)" 1
assert_contains stderr '[dependence]'
assert_contains stderr '[trips]'
assert_fired vectorize.m simplify_range
