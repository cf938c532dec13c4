// Loops that must keep their directive.
// flags: -fopenmp
// run: apply --passes partition
// expect: unchanged
// expect: refused directed
// expect: refused counter-live
// expect: remark 'schedule(dynamic)' in your directive
// expect: remark 'lastprivate(t)' in your directive
// expect: remark 'ordered' in your directive
// expect: remark 'simd' in your directive
// expect: remark 'collapse(DEPTH)' in your directive
// expect: remark 'reduction(+:sum)' in your directive
// expect: remark the reduction would round differently
// expect: remark other loops of the region may count on it
// expect: remark a call or a thread's own variable may depend on it
// expect: remark a firstprivate variable may carry a value
// expect: remark private(t) ties your directive
// expect: remark private(OWN) ties your directive
// expect: remark the loop counts down
// expect: remark another directive inside
// expect: remark construct inside
// expect: remark has enough iterations
// expect: remark not a plain OpenMP worksharing loop
// expect: remark the directive for line
#include <omp.h>
#include <stdio.h>
#define DEPTH 2
#define OWN row
static double a[9][9], sum;

int main(void)
{
    double t = 0, row[9];
    int i, j, n = 9;
#pragma omp parallel for schedule(dynamic)
    for (i = 0; i < 9; i++) a[i][0] = i;
#pragma omp parallel for lastprivate(t)
    for (i = 0; i < 9; i++) t = a[i][0];
#pragma omp parallel for ordered
    for (i = 0; i < 9; i++) a[i][1] = t;
#pragma omp parallel for simd
    for (i = 0; i < 9; i++) a[i][2] = t;
#pragma omp parallel for collapse(DEPTH)
    for (i = 0; i < 9; i++) for (j = 0; j < 9; j++) a[i][j] += 1;
#pragma omp parallel for collapse(2) reduction(+:sum)
    for (int k = 0; k < 9; k++) for (int m = 0; m < n; m++) sum += a[k][m];
#pragma omp parallel for collapse(2)
    for (int k = 0; k < 9; k++) for (int m = 0; m < n; m++) a[k][m] += omp_get_thread_num();
#pragma omp parallel for collapse(2) firstprivate(t)
    for (int k = 0; k < 9; k++) for (int m = 0; m < n; m++) a[k][m] += t++;
#pragma omp parallel for
    for (int k = 8; k >= 0; k--) a[k][3] = k;
#pragma omp parallel for
    for (int k = 0; k < 9; k++) {
#pragma omp atomic
        sum += 1;
    }
#pragma omp parallel for
    for (int k = 0; k < 9; k++) {
#pragma omp simd private(t)
        for (int m = 0; m < 9; m++) { t = a[k][m]; a[k][m] = t * t; }
    }
#pragma omp parallel for collapse(2)
    for (int k = 0; k < 3; k++) for (int m = 0; m < 3; m++) a[k][m] += 1;
#pragma acc parallel loop
    for (int k = 0; k < 9; k++) a[k][4] = k;
#pragma omp parallel
    {
#pragma omp for reduction(+:sum)
        for (int k = 0; k < 9; k++) sum += k;
#pragma omp for collapse(2) nowait
        for (int k = 0; k < 9; k++) for (int m = 0; m < n; m++) a[k][m] += 2;
#pragma omp barrier
#pragma omp for private(t)
        for (int k = 0; k < 9; k++) { t = a[k][0]; a[k][5] = t; }
#pragma omp for private(OWN)
        for (int k = 0; k < 9; k++) { row[0] = a[k][0]; a[k][6] = row[0]; }
    }
#pragma omp parallel default(none) shared(a)
    {
#pragma omp for
        for (int k = 0; k < 9; k++) a[k][7] = k;
    }
#pragma omp parallel for
    for (i = 0; i < 9; i++) a[i][8] = i;
    printf("%g %g %d\n", sum, t, i);
}
