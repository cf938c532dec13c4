// OpenMP has no maximum of an enumeration.
// flags: -fopenmp-simd
// run: apply --passes vectorize
// expect: refused dependence
#include <cstdio>
enum Level { LOW, MID, HIGH };
Level e[100];
int main()
{
    e[7] = MID;
    Level m = LOW;
    for (int i = 0; i < 100; i++)
        if (e[i] > m)
            m = e[i];
    printf("%d\n", m);
}
