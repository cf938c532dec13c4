/* The cheapest way to bracket a chain of matrix products, by dynamic programming. */
#include "kernel.h"

#include <math.h>

static void bracket(int n, double side[n + 1], double cost[n][n])
{
    for (int first = n - 2; first >= 0; first--)
        for (int last = first + 1; last < n; last++) {
            cost[first][last] = INFINITY;
            for (int cut = first; cut < last; cut++) {
                double total = cost[first][cut] + cost[cut + 1][last] +
                               side[first] * side[cut + 1] * side[last + 1];
                cost[first][last] = total < cost[first][last] ? total : cost[first][last];
            }
        }
}

int main(int argc, char **argv)
{
    int n = size_from(argc, argv, 1300);
    void *side = noise(n + 1, 1), *cost = zeroes((size_t)n * n);
    double start = now();
    bracket(n, side, cost);
    report(start, cost, (size_t)n * n);
    return 0;
}
