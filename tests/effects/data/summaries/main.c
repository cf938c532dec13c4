#include "physics.h"

#include <stdio.h>

static double a[100], b[100];

int main(void)
{
    for (int i = 0; i < 100; i++)
        a[i] = energy(i); /* parallel */
    for (int i = 0; i < 100; i++)
        b[i] = clamped(a[i]); /* parallel */
    for (int i = 0; i < 100; i++)
        b[i] += counted(a[i]);
    for (int i = 0; i < 100; i++)
        b[i] += counted_below(a[i]);
    for (int i = 0; i < 100; i++)
        table[i] = looked_up(i);
    for (int i = 0; i < 100; i++)
        b[i] += replaceable(a[i]);
    for (int i = 0; i < 100; i++)
        b[i] += namesake(a[i]);
    printf("%.17g %.17g %.17g\n", a[99], b[99], table[99]);
    return 0;
}
