#!/bin/bash
# A register tile for 64-byte vectors gets them from gcc and from clang, whichever it was written
# for and in threads too, although both prefer 32 bytes on this target.
. "$(dirname "$0")/../../support/lib.sh"
need clang-19
grep -qw avx512f /proc/cpuinfo || skip 'this processor has no 64-byte vectors'

cat >product.c <<'END'
void product(int n, double a[restrict n][n], double b[restrict n][n], double c[restrict n][n])
{
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            for (int j = 0; j < n; j++)
                c[i][j] += a[i][k] * b[k][j];
}
END
flags=(-O3 -march=skylake-avx512 -fopenmp)
for compiler in gcc clang-19; do
    for threads in 1 2; do
        run whet apply product.c --cc $compiler --flags "${flags[*]}" --threads $threads \
            --passes register-tile -o tiled.c
        for builder in gcc clang-19; do
            run $builder "${flags[@]}" -S tiled.c
            assert_matches tiled.s 'vfmadd.*zmm'
        done
        run $compiler "${flags[@]}" -Wall -Werror -S tiled.c
    done
done
