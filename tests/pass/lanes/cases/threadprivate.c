// A header makes the variable private to each thread.
// flags: -fopenmp
// run: apply --passes parallelize --threads 2
// expect: refused volatile
#include "threadprivate.h"
#include <stdio.h>
double t, a[400000];
int main()
{
    t = 2;
    for (int i = 0; i < 400000; i++)
        a[i] = t * i;
    printf("%g\n", a[399999]);
}
