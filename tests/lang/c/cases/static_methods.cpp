// std::numeric_limits, static methods that return an expression, and std::swap.
// run: apply --passes interchange
// expect: fired interchange 2
// run: apply --passes 'unroll(factor=2),hoist,forward'
// expect: contains numeric_limits<real>::epsilon()
#include <algorithm>
#include <cstdio>
#include <limits>
using real = float;
real a[5][5], b[5][5];
int next[5] = {1, 2, 3, 4, 0};

struct Law {
    static real damp(real x) { return x < std::numeric_limits<real>::max() ? 0.5f * x : 0; }
};

void floors(int n)
{
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            a[i][j] = std::max(Law::damp(a[i][j] + i), std::numeric_limits<real>::epsilon() * j);
}

void swaps(int n)
{
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            std::swap(a[i][j], b[i][j]);
    // The first store changes the second place's subscript.
    for (int i = 0; i < n; i++)
        std::swap(next[i], next[next[i]]);
}

int main()
{
    for (int n = 0; n <= 5; n++) {
        floors(n), swaps(n);
        std::printf("%a %a %d %d\n", a[0][2], b[3][1], next[0], next[3]);
    }
}
