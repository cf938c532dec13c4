#include "physics.h"

double table[100];

double energy(double x)
{
    double sum = 0;
    for (int k = 1; k < 4; k++)
        sum += square(x) / k;
    return sum;
}

double counted_below(double x)
{
    return counted(x) + 1;
}

double looked_up(int i)
{
    return i ? table[i - 1] + 1 : 0;
}

__attribute__((weak)) double replaceable(double x)
{
    return x;
}
