/* A neural network's convolution layer: 3 by 3 filters from every channel to every channel. */
#include "kernel.h"

static void layer(int n, int channels, double in[channels][n][n],
                  double weight[channels][channels][3][3], double out[channels][n][n])
{
    for (int to = 0; to < channels; to++)
        for (int y = 0; y < n - 2; y++)
            for (int x = 0; x < n - 2; x++)
                for (int from = 0; from < channels; from++)
                    for (int dy = 0; dy < 3; dy++)
                        for (int dx = 0; dx < 3; dx++)
                            out[to][y][x] += weight[to][from][dy][dx] * in[from][y + dy][x + dx];
}

int main(int argc, char **argv)
{
    int n = size_from(argc, argv, 130);
    int channels = n / 2;
    size_t count = (size_t)n * n * channels;
    void *in = noise(count, 1), *weight = noise((size_t)channels * channels * 9, 2),
         *out = zeroes(count);
    double start = now();
    layer(n, channels, in, weight, out);
    report(start, out, count);
    return 0;
}
