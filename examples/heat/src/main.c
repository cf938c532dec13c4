/* Reads a plate's size and a number of steps; writes the temperatures down its middle. */
#include "plate.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(int argc, char **argv)
{
    int n, steps;
    FILE *input = argc > 1 ? fopen(argv[1], "r") : NULL;
    if (!input || fscanf(input, "%d %d", &n, &steps) != 2 || n < 3) {
        fprintf(stderr, "usage: heat FILE, which holds a size and a number of steps\n");
        return 2;
    }
    fclose(input);

    double *now = calloc((size_t)n * n, sizeof *now), *next = calloc((size_t)n * n, sizeof *next);
    FILE *output = fopen("profile.txt", "w");
    if (!now || !next || !output)
        return 1;
    for (int x = 0; x < n; x++)
        AT(now, 0, x) = AT(next, 0, x) = 100;

    clock_t start = clock();
    for (int t = 0; t < steps; t++) {
        step(n, now, next);
        double *swap = now;
        now = next;
        next = swap;
    }
    printf("%d steps in %.3f s; below the hot edge it is %.9f\n", steps,
           (double)(clock() - start) / CLOCKS_PER_SEC, AT(now, 1, n / 2));

    for (int y = 0; y < n; y++)
        fprintf(output, "%d %.12g\n", y, AT(now, y, n / 2));
    free(now);
    free(next);
    return fclose(output) != 0;
}
