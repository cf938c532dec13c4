/* An image convolved with a square filter, where the filter fits inside it. */
#include "kernel.h"

static void convolve(int n, int width, double image[n][n], double filter[width][width],
                     double out[n][n])
{
    for (int y = width - 1; y < n; y++)
        for (int x = width - 1; x < n; x++) {
            double sum = 0;
            for (int dy = 0; dy < width; dy++)
                for (int dx = 0; dx < width; dx++)
                    sum += filter[dy][dx] * image[y - dy][x - dx];
            out[y][x] = sum;
        }
}

int main(int argc, char **argv)
{
    int n = size_from(argc, argv, 1600);
    int width = n / 100 + 1;
    void *image = noise((size_t)n * n, 1), *filter = noise((size_t)width * width, 2),
         *out = zeroes((size_t)n * n);
    double start = now();
    convolve(n, width, image, filter, out);
    report(start, out, (size_t)n * n);
    return 0;
}
