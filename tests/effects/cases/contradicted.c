// Each fact here is false, or about nothing. None may let a loop run on threads.
// run: apply --passes parallelize --threads 2
// expect: unchanged
// expect: remark pure(malloc) is rejected: 'malloc' allocates or frees memory [contradicted]
// expect: remark pure(qsort) is rejected: 'qsort' rearranges an array
// expect: remark pure(rand) is rejected: 'rand' advances a random-number generator
// expect: remark pure(draw) is rejected: 'draw' writes 'seed' at
// expect: remark pure(noisy) is rejected: 'noisy' calls 'rand' at
// expect: remark pure(bump) is rejected: 'bump' writes 'count' at
// expect: remark pure(logged) is rejected: 'logged' calls 'printf' at
// expect: remark independent(i) is rejected: 'x[i - 1]' is the 'x[i]' of an earlier iteration
// expect: remark independent(j) is rejected: the call to 'rand' advances
// expect: remark disjoint(to, from) is rejected: the call on line 79 passes 'x' for both
// expect: remark range(k, 0, 8) is rejected: the call on line 80 passes 20
// expect: remark pure(misspelt) had no effect
// expect: remark the call to 'noisy' calls 'rand' at
#include <stdio.h>
#include <stdlib.h>

#pragma whet pure(malloc)
#pragma whet pure(qsort)
#pragma whet pure(rand)
#pragma whet pure(draw)
#pragma whet pure(noisy)
#pragma whet pure(bump)
#pragma whet pure(logged)
#pragma whet pure(misspelt)

static double x[40], *rows[8];
static int order[8] = {3, 1, 7, 0, 2, 6, 5, 4};
static unsigned seed = 1;

static unsigned next(void) { return seed = seed * 1664525 + 1013904223; }
static double draw(double scale) { return scale * next(); }
static double noisy(double value) { return value + rand(); }
static double bump(int *count) { return ++*count; }
static double logged(double value) { printf("%g\n", value); return value; }
static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static void calls(int n, int *count)
{
    for (int i = 0; i < n; i++)
        rows[i] = malloc(8);
    for (int i = 0; i < n; i++)
        qsort(order, (size_t)i, sizeof(int), compare);
    for (int i = 0; i < n; i++)
        x[i] = rand();
    for (int i = 0; i < n; i++)
        x[i] = draw(i);
    for (int i = 0; i < n; i++)
        x[i] = noisy(i);
    for (int i = 0; i < n; i++)
        x[i] = bump(count);
    for (int i = 0; i < n; i++)
        x[i] = logged(i);
#pragma whet independent(i)
    for (int i = 1; i < n; i++)
        x[i] = x[i - 1] + 1;
#pragma whet independent(j)
    for (int j = 1; j < n; j++)
        x[j] = rand();
}

static void gather(int n, double *to, const double *from)
{
#pragma whet disjoint(to, from)
    for (int i = 0; i < n; i++)
        to[i] += from[(int)to[i] % 4];
}

static void shift(int k)
{
#pragma whet range(k, 0, 8)
    for (int i = 0; i < k; i++)
        x[i + 8] += x[i];
}
int main(void)
{
    gather(8, x, x);
    shift(20);
    calls(8, &(int){0});
}
