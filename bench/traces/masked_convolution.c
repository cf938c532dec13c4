/* masked_convolution [SIDE [RADIUS]]: blurs a picture inside a mask of discs, and copies the rest.
 */
#include "kernel.h"

static void convolve(int side, int radius, const float *weights, const unsigned char *mask,
                     const float *in, float *out)
{
    const int width = 2 * radius + 1;
    for (int y = radius; y < side - radius; y++)
        for (int x = radius; x < side - radius; x++) {
            if (mask[y * side + x]) {
                float sum = 0;
                for (int v = 0; v < width; v++)
                    for (int u = 0; u < width; u++)
                        sum +=
                            weights[v * width + u] * in[(y + v - radius) * side + x + u - radius];
                out[y * side + x] = sum;
            } else {
                out[y * side + x] = in[y * side + x];
            }
        }
}

int main(int argc, char **argv)
{
    const int side = size_from(argc, argv, 512), radius = size_from(argc - 1, argv + 1, 2);
    const int pixels = side * side, taps = (2 * radius + 1) * (2 * radius + 1), cell = 150;
    const double *values = noise(pixels, 1);
    float *first = zeroes(pixels), *second = zeroes(pixels), *weights = zeroes(taps);
    unsigned char *mask = zeroes(pixels);
    for (int i = 0; i < taps; i++)
        weights[i] = (float)(values[i] + 0.5) / (float)taps;
    for (int i = 0; i < pixels; i++) {
        const int x = i % side % cell - cell / 2, y = i / side % cell - cell / 2;
        mask[i] = 6 * (x * x + y * y) < cell * cell;
        first[i] = second[i] = (float)values[i];
    }
    double start = now();
    for (int pass = 0; pass < 40; pass++) {
        convolve(side, radius, weights, mask, first, second);
        convolve(side, radius, weights, mask, second, first);
    }
    double *result = zeroes(pixels);
    for (int i = 0; i < pixels; i++)
        result[i] = first[i];
    report(start, result, pixels);
}
