/* Runs a kernel on fresh matrices at sizes either side of the tile sizes, and prints a digest of
 * every bit. The matrices are allocated to fit, so a stray access is caught. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MATRICES int n, double a[n][n], double b[n][n], double c[n][n]

static void check(const char *name, double (*kernel)(MATRICES))
{
    static const int sizes[] = {1, 2, 3, 4, 5, 7, 8, 9, 17, 31, 33, 50};
    for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++) {
        const int n = sizes[s];
        double *m[3];
        for (int k = 0; k < 3; k++) {
            m[k] = malloc(sizeof(double) * n * n);
            for (int i = 0; i < n * n; i++)
                m[k][i] = ((i * 37 + k * 11) % 101 + 1) / 103.0 + (i / n == i % n) * n;
        }
        double result = kernel(n, (void *)m[0], (void *)m[1], (void *)m[2]);
        result += kernel(n, (void *)m[0], (void *)m[0], (void *)m[0]); /* overlapping */
        unsigned long digest = 0, bits;
        for (int k = 0; k < 3; k++) {
            for (int i = 0; i < n * n; i++) {
                memcpy(&bits, &m[k][i], sizeof bits);
                digest = digest * 1099511628211UL + (m[k][i] == m[k][i] ? bits : 1);
            }
            free(m[k]);
        }
        printf("%s %d %lx %a\n", name, n, digest, result == result ? result : 0);
    }
}

#define CHECK(kernel) check(#kernel, kernel)
