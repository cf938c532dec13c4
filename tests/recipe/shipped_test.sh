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
    cat >unfit.c <<'END'
float a[99], b[99];
void skips(void) { for (int i = 0; i < 40; i++) a[i] = b[2 * i]; }
void negates(void) { for (int i = 0; i < 40; i++) a[i] = -b[i]; }
void branches(void) { for (int i = 0; i < 40; i++) { a[i] = 1; if (b[i] > 0) b[i] = 0; } }
END
    run whet apply unfit.c --recipe intrinsics
    assert_contains stderr '[stride]'
    assert_contains stderr '[operation]'
    assert_contains stderr '[statement]'
fi

printf 'real a(9)\ndo i = 1, 9\na(i) = 0\nend do\nend\n' >other.f90
run whet apply other.f90 --recipe intrinsics
assert_contains stderr '[target]'

run whet apply "$kernels" --recipe compiler-flags --set level=-O2 --set unroll=on
assert_contains stderr 'asks for -O2 -funroll-loops'

echo 'whet.nest({ routine = "product" }, whet.use("cache-tiles"))' >mine.lua
run whet apply "$kernels" --recipe mine.lua --json
assert_json stdout '[.steps[].line] == [12] and .parameters["product.order"] == "i:j:k"'
