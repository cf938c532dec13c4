// A long counter in the place of a long long picks another overload.
// run: apply --passes fuse
// expect: fired fuse
#include <cstdio>
static int w(long) { return 1; }
static int w(long long) { return 2; }
static int w(int) { return 3; }
double a[101], b[100];
int main()
{
    for (long i = 0; i < 100; i++)
        a[i] = i;
    for (long long j = 0; j < 100; j++)
        b[j] = a[j] + w(j);
    printf("%g\n", b[50]);
}
