// run: apply --passes scalar-replace
// expect: fired scalar-replace
// expect: contains ::real total_value
#include <cstdio>
typedef double real;
static real total[1];
namespace fast {
typedef float real;
void add(const real *x, int n)
{
    for (int i = 0; i < n; i++)
        total[0] += x[i];
}
}
int main()
{
    float x[3] = {1e8f, 1, 1};
    fast::add(x, 3);
    std::printf("%.1f\n", total[0]);
}
