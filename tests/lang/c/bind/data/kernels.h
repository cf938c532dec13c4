/* Data for the output check's cases, and a driver. It includes no mathematics, so that a case
 * decides which overloads are visible. */
#include <stdio.h>

static double xs[16], ys[16], table[16][16];
static float fs[16];

static void run(const char *name, double (*kernel)(int))
{
    for (int n = 0; n < 10; n += n < 2 ? 1 : 3) {
        for (int i = 0; i < 16; i++) {
            xs[i] = (i * 37 % 23 - 9) / 7.0;
            ys[i] = 1 + i / 11.0;
            fs[i] = (float)(i ? i / 3.0 : 1e8);
            for (int j = 0; j < 16; j++)
                table[i][j] = (i * 5 + j * 3) % 19 / 13.0;
        }
        const double result = kernel(n);
        double sum = 0;
        for (int i = 0; i < 16; i++) {
            sum += (i + 1) * (xs[i] + 3 * ys[i]) + (i ? fs[i] : fs[i] / 1e8);
            for (int j = 0; j < 16; j++)
                sum += (i + 2 * j + 1) * table[i][j];
        }
        printf("%s %d %.17g %.17g\n", name, n, result, sum);
    }
}

#define RUN(kernel) run(#kernel, kernel)
