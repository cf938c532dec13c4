// run: apply --passes inline
// expect: fired inline
// expect: contains = std::abs(x2);
#include <cmath>
#include <cstdio>
namespace num {
using std::abs;
inline void magnitude(double x, double *out) { *out = abs(x); }
}
int main()
{
    double a[3] = {-0.5, 1.75, -2.25}, b[3];
    for (int i = 0; i < 3; i++)
        num::magnitude(a[i], b + i);
    std::printf("%g %g %g\n", b[0], b[1], b[2]);
}
