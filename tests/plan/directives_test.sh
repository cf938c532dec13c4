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

# So does a loop that the model refuses for its subscripts as well.
cat >ragged.c <<'END'
#include <stdio.h>
int start[100], column[297];
double x[99], y[99];
int main(void)
{
    int j, k;
    for (k = 0; k < 297; k++)
        start[k / 3 + 1] = k + 1, column[k] = k * 7 % 99, x[k / 3] = 1.0 / (k + 1);
#pragma omp parallel for private(k)
    for (j = 0; j < 99; j++) {
        const int *row = column + start[j];
        for (k = 0; k < start[j + 1] - start[j]; k++)
            y[j] += x[row[k]];
    }
    printf("%a %a\n", y[0], y[98]);
}
END
run whet plan ragged.c --paths-k 0 -o plan.lua
run whet apply ragged.c --recipe plan.lua -o planned.c
assert_matches stderr 'partition: .*applied'
assert_same_behaviour ragged.c planned.c
