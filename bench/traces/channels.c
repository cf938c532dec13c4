/* channels [FRAMES [CHANNELS]]: mixes two recordings whose channels are interleaved. The first
 * channel is limited, and the others are faded. */
#include "kernel.h"

#include <math.h>

static void mix(int samples, int channels, double fade, const double *in, double *out)
{
    for (int i = 0; i < samples; i++)
        if (i % channels == 0)
            out[i] = (out[i] + in[i]) / (1 + fabs(out[i] + in[i]));
        else
            out[i] = fade * out[i] + (1 - fade) * in[i];
}

int main(int argc, char **argv)
{
    const int channels = size_from(argc - 1, argv + 1, 3);
    const int samples = size_from(argc, argv, 4096) * channels;
    double *in = noise(samples, 1), *out = noise(samples, 2);
    double start = now();
    for (int take = 0; take < 10000; take++)
        mix(samples, channels, 0.5 + take * 1e-5, in, out);
    report(start, out, samples);
}
