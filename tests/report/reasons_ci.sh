#!/bin/bash
# What a summary says is in the way really is, and a profile says how near a nest is to the limit.
. "$(dirname "$0")/../support/lib.sh"

cat >work.c <<'END'
#include <stdio.h>
static double u[64][64], own[4096];
#pragma omp threadprivate(own)
static int size = 64;
static void shared(void)
{
    int i, j;
#pragma omp for
    for (i = 1; i < size; i++)
        for (j = 1; j < size; j++)
            u[i][j] = u[i][j - 1] / 3 + 1;
}
__attribute__((noinline)) double sum(int n, const double *x)
{
    double s = 0;
    for (int i = 0; i < n; i++)
        s += x[i] * 3;
    return s;
}
int main(int count, char **words)
{
    double total = 0;
    size += count - 1;
    for (int step = 0; step < 30000 && total >= 0; step++) {
        shared();
        total += sum(64 * size, u[0]);
    }
    for (int i = 0; i < 4096; i++)
        own[i] = i;
    printf("%g %g\n", total, own[9]);
}
END
export OMP_NUM_THREADS=1
run whet profile work.c --flags -O2 --json
assert_json stdout '.nests[] | select(.routine == "sum") |
    .work.operations == 2 * 4096 and .share_of_limit > 0 and .share_of_limit <= 1'

run whet analyze work.c --flags -fopenmp
assert_contains stdout "'own[i]' is volatile or private to a thread"

run whet optimize work.c --flags '-O2 -fopenmp' --patch-only --trials 1 --budget 10 --json
assert_json stdout '.nests[] | select(.routine == "sum") | .reason | endswith("it is a reduction")'
assert_json stdout '.nests[] | select(.routine == "shared") |
    .tried != [] and all(.refusals[]; .message | contains("directive") | not)'
