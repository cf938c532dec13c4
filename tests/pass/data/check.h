/* The data of the passes' cases, and a driver that runs a kernel at trip counts from less
 * than none to many, printing a digest of all that it may have changed. */
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#define SIZE 80

static double a[SIZE], b[SIZE], c[SIZE], d[SIZE], grid[SIZE][SIZE];
static int keys[SIZE];

static unsigned long digest(unsigned long hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = hash * 1099511628211UL + ((const unsigned char *)bytes)[i];
    return hash;
}

static void check(const char *name, double (*kernel)(int))
{
    static const int counts[] = {-3, 0, 1, 2, 3, 4, 5, 7, 8, 9, 17, 33};
    for (size_t run = 0; run < sizeof counts / sizeof counts[0]; run++) {
        for (int i = 0; i < SIZE; i++) {
            a[i] = (i * 37 % 23 - 9) / 7.0;
            b[i] = (i * 17 % 13 - 5) / 3.0;
            c[i] = 1 + i / 11.0;
            d[i] = -(i % 5) / 9.0;
            keys[i] = i * 29 % 31;
            for (int j = 0; j < SIZE; j++)
                grid[i][j] = (i * 5 + j * 3) % 19 / 13.0;
        }
        double result = kernel(counts[run]);
        unsigned long hash = digest(digest(0, a, sizeof a), b, sizeof b);
        hash = digest(digest(hash, c, sizeof c), d, sizeof d);
        hash = digest(digest(hash, grid, sizeof grid), keys, sizeof keys);
        printf("%s %d %.17g %lx\n", name, counts[run], result, hash);
    }
}

#define CHECK(kernel) check(#kernel, kernel)
