// A long counter in the place of a long long fits no template.
// run: apply --passes fuse
// expect: fired fuse
#include <algorithm>
#include <cstdio>
double a[101], b[100];
void f(long n, long long m)
{
    for (long i = 0; i < 100; i++)
        a[i] = std::min(i, n);
    for (long long j = 0; j < 100; j++)
        b[j] = a[j + 1] + std::max(j, m);
}
int main() { f(5, 7); printf("%g\n", b[50]); }
