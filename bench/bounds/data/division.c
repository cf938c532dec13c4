/* planted: division */
#include <stdio.h>

enum { N = 1000 };
static double mass[N], distance[N], force[N];

int main(void)
{
    for (int i = 0; i < N; i++)
        mass[i] = distance[i] = 1 + i % 9;
    for (int step = 1; step < 400000; step++)
        for (int i = 0; i < N; i++)
            force[i] += mass[i] / (distance[i] + step);
    printf("%g\n", force[17]);
}
