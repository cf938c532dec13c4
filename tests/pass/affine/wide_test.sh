#!/bin/bash
# Loops ask for 64-byte vectors on a machine that has them, and only there.
. "$(dirname "$0")/../../support/lib.sh"

cp "$HERE/cases/sizes.h" "$HERE/cases/snapshot.c" "$HERE/cases/triangles.f90" .
expect=assert_lacks
grep -qw avx512f /proc/cpuinfo && expect=assert_contains

for passes in 'vectorize(wide=true)' 'guard,snapshot,distribute,register-tile'; do
    run whet apply snapshot.c --passes "$passes" -o wide.c
    assert_contains wide.c 'omp simd'
    "$expect" wide.c 'simdlen(8)'
done

run whet apply triangles.f90 --passes 'vectorize(wide=true)' -o wide.f90
"$expect" wide.f90 'simdlen(8)'
assert_same_behaviour triangles.f90 wide.f90

run whet apply snapshot.c --passes vectorize -o plain.c
assert_lacks plain.c simdlen
