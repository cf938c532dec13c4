// Directives that the instrumented text must keep, or may lose only all together.
// run: paths --json --flags -O0
// expect: json .routines[0].lines | map(select(.line == 18 or .line == 25 or .line == 28) | .count) == [1, 1, 1]
// expect: remark 'divided' is skipped: line 36 divides a statement between two builds
int divided(int x);

/* The status is 0 only if every statement of this build runs. */

int main(void)
{
    int sum = 0;
    sum += divided(1);
#ifdef THREADS
#pragma omp parallel
    sum = 1;
    sum = 2;
#else
    sum += 4;
#endif
    if (sum == 0)
        sum = 9;
#ifndef THREADS
    else if (sum == 1)
        sum = 9;
    else if (sum == 2)
        sum = 9;
#endif
    else sum -= 5;
    return sum;
}

int divided(int x)
{
#ifdef THREADS
#pragma omp simd
#else
    for (int i = 0; i < 3; i++)
        x *= x;
#endif
    return x;
}
