// The callee's variable is its namespace's.
// run: apply --passes inline
// expect: fired inline
#include <cstdio>
double scale = 1;
namespace m
{
double scale = 3;
void g(double *a, int i)
{
    a[i] += scale;
}
} // namespace m
double x[4];
int main()
{
    for (int i = 0; i < 4; i++)
        m::g(x, i);
    printf("%g\n", x[0]);
}
