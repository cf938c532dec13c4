// Directives that the instrumented text must keep, or may lose only all together.
// run: paths --json --flags -O0
// expect: json .routines[0].lines | map(select(.line == 18 or .line == 25 or .line == 28) | .count) == [1, 1, 1]
// expect: json .routines[1].loops == [{"line": 37, "entries": 1, "iterations": 3}]
// expect: remark 'divided' is skipped: line 47 splits a statement across the branches of an #if
int hinted(int x), divided(int x);

/* The status is 0 only if every statement of this build runs. */
int main(void)
{
    int sum = 0;
    sum += divided(hinted(1));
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

int hinted(int x)
{
#ifdef THREADS
#pragma omp simd
#else
    for (int i = 0; i < 3; i++)
        x *= x;
#endif
    return x;
}

int divided(int x)
{
#ifndef THREADS
    if (x > 1)
#else
    if (x)
#endif
        x = 2;
    return x;
}
