// OpenMP has no maximum of an enumeration.
// flags: -fopenmp
// run: apply --passes 'parallelize(least-work=0)' --threads 2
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
