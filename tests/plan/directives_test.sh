#!/bin/bash
# A nest under a directive gets the plans of a serial one, and each is right with and without OpenMP.
. "$(dirname "$0")/../support/lib.sh"

cat >columns.c <<'END'
#include <stdio.h>
#ifndef N
#define N 900
#endif
static double a[N][N];
int main(void)
{
    int i, j;
    for (int step = 0; step < 20; step++) {
#pragma omp parallel for private(i)
        for (j = 0; j < N; j++)
            for (i = 0; i < N; i++)
                a[i][j] = a[i][j] / 3 + i * j;
    }
    printf("%a %a %a\n", a[0][1], a[N / 2][N / 2], a[N - 1][N - 1]);
}
END
run whet plan columns.c -o plan.lua
assert_contains plan.lua 'nest:try("partition")'
record_output columns.c expected.txt -DN=67
for plan in order tiles; do
    run whet apply columns.c --recipe plan.lua --set "main_11.plan=$plan" -o planned.c
    assert_contains stderr "$([[ $plan == order ]] && echo reordered || echo tiled)"
    assert_prints planned.c expected.txt -DN=67
    assert_prints planned.c expected.txt -DN=67 -fno-openmp
done
