/* The shortest path between every pair of vertices, allowing one more vertex at a time. */
#include "kernel.h"

static void shorten(int n, double length[n][n])
{
    for (int via = 0; via < n; via++)
        for (int from = 0; from < n; from++)
            for (int to = 0; to < n; to++)
                if (length[from][via] + length[via][to] < length[from][to])
                    length[from][to] = length[from][via] + length[via][to];
}

int main(int argc, char **argv)
{
    int n = size_from(argc, argv, 900);
    void *length = noise((size_t)n * n, 1);
    double start = now();
    shorten(n, length);
    report(start, length, (size_t)n * n);
    return 0;
}
