#!/bin/bash
# Each recipe that ships fires, and keeps the program's output.
. "$(dirname "$0")/../support/lib.sh"

kernels=$HERE/data/kernels.c
record_output "$kernels" expected

# fires RECIPE PASS [OPTION...]
fires() {
    run whet apply "$kernels" --recipe "$1" -o "$1.c" "${@:3}"
    assert_matches stderr "remark: $2: .*\[applied\]"
}

fires cache-tiles unroll-jam --set product.order=i:k:j --set product.size_i=8 --set product.jam=2
assert_prints cache-tiles.c expected
fires time-tiles tile --set steps=2 --set rows1=4
assert_matches stderr '^.*:32:5: remark: tile'
assert_prints time-tiles.c expected
fires register-product register-tile
assert_prints register-product.c expected

# whet runs the program itself for the passes that these two define.
run whet apply "$kernels" --recipe blas
assert_contains stderr '[reassociate]'
run whet apply "$HERE/data/products.c" --recipe blas --reassociate --tolerance 0
assert_contains stderr 'keep its output'
assert_contains stderr '[not-rectangular]'
assert_contains stdout 'cblas_dgemm(CblasRowMajor, CblasTrans, CblasTrans,'
assert_contains stdout 'cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans,'
if [[ $(uname -m) == x86_64 ]]; then
    fires intrinsics intrinsics --set bytes=16
    assert_contains stderr 'keep its output'
    assert_contains stderr '[dependence]'
    assert_contains intrinsics.c '_mm_div_ps'
fi

run whet apply "$kernels" --recipe compiler-flags --set level=-O2 --set unroll=on
assert_contains stderr 'asks for -O2 -funroll-loops'

echo 'whet.nest({ routine = "product" }, whet.use("cache-tiles"))' >mine.lua
run whet apply "$kernels" --recipe mine.lua --json
assert_json stdout '[.steps[].line] == [12] and .parameters["product.order"] == "i:j:k"'
