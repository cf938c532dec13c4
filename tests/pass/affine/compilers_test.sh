#!/bin/bash
# Code that was written for one compiler is still right, and in vectors, under the other.
. "$(dirname "$0")/../../support/lib.sh"
need clang-19
[ "$(uname -m)" = x86_64 ] || skip 'the test reads x86 assembly'

cat >product.c <<'END'
void product(int n, double a[restrict n][n], double b[restrict n][n], double c[restrict n][n])
{
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            for (int j = 0; j < n; j++)
                c[i][j] += a[i][k] * b[k][j];
}
END
flags=(-O3 -march=haswell -fopenmp-simd)
for pair in gcc:clang-19 clang-19:gcc; do
    run whet apply product.c --cc "${pair%:*}" --flags "${flags[*]}" \
        --passes 'register-tile(rows=6,vectors=2)' -o tiled.c
    run "${pair#*:}" "${flags[@]}" -S tiled.c
    [ "$(grep -c 'vfmadd.*pd.*mm' tiled.s)" -ge 12 ] || fail "$pair: the tile is scalar" tiled.s
done

# Lanes that gcc stores one by one are not scattered by clang.
for element in 'a[i][j]' 'flat[i * n + j]'; do
    cat >column.c <<END
void column(int n, double a[n][n], double *flat)
{
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            $element = ($element * $element + 1) / 9;
}
END
    run whet apply column.c --passes vectorize -o lanes.c
    assert_contains lanes.c 'omp simd'
    run clang-19 -O3 -march=icelake-server -fopenmp-simd -Wall -Werror -S lanes.c
    assert_lacks lanes.s scatter
done

# clang starts a partial minimum or maximum from the largest finite number.
cases=$HERE/../lanes/cases
for options in '' --reassociate; do
    # shellcheck disable=SC2086
    run whet apply "$cases/infinite_start_simd.c" --passes vectorize $options -o least.c
    assert_contains least.c 'reduction(min:m)'
    run clang-19 -O1 -fopenmp-simd least.c -o least
    assert_equal "$(./least)" inf
done
