#!/bin/bash
# Under a directive, each thread keeps its iterations and the order of its sum.
. "$(dirname "$0")/../../support/lib.sh"

cat >sums.c <<'END'
#include <omp.h>
#include <stdio.h>
static double a[37][11];
int main(void)
{
    double sum = 0;
    int owner[37];
    for (int i = 0; i < 37 * 11; i++)
        a[i / 11][i % 11] = 1.0 / (i + 3);
#pragma omp parallel for
    for (int i = 0; i < 37; i++)
        owner[i] = omp_get_thread_num();
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < 37; i++)
        for (int j = 0; j < 11; j++)
            sum += a[i][j] * (1 + owner[i]);
    printf("%a\n", sum);
}
END
run whet apply sums.c --flags=-fopenmp --passes 'partition,unroll(factor=4)' -o new.c
assert_contains new.c '#pragma omp parallel reduction(+ : sum)'
assert_contains stderr 'unrolled j'
for version in sums new; do
    gcc -O2 -ffp-contract=off -fopenmp $version.c -o $version
    for threads in 1 2; do
        OMP_NUM_THREADS=$threads ./$version >>$version.out
    done
done
cmp sums.out new.out
[[ $(sort -u sums.out | wc -l) == 2 ]] || fail 'the sum does not show the threads' sums.out
