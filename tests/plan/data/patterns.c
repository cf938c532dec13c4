/* A loop for each pattern that paths can show, and one whose branch has none. */
#include <stdio.h>

enum { SIZE = 600 };

static int mask[SIZE], coin[SIZE], starts[SIZE + 1];
static double in[4 * SIZE], out[SIZE];

static void masked(int n, int radius)
{
    for (int i = radius; i < n; i++) {
        if (!mask[i])
            continue;
        double sum = 0;
        for (int k = -radius; k <= radius; k++)
            sum += in[i + k];
        out[i] += sum;
    }
}

static void rows(int n)
{
    for (int i = 0; i < n; i++)
        for (int k = starts[i]; k < starts[i + 1]; k++)
            out[i] += in[k];
}

static void thirds(int n, int every)
{
    for (int i = 0; i < n; i++)
        if (i % every == 0)
            out[i] += 1;
}

static void latched(int n)
{
    int found = 0;
    for (int i = 0; i < n; i++)
        if (found)
            out[i] *= 0.5;
        else
            found = in[i] > 0.5;
}

static void tossed(int n)
{
    for (int i = 0; i < n; i++)
        if (coin[i])
            out[i] -= 2;
}

int main(int argc, char **argv)
{
    (void)argv;
    unsigned seed = 1;
    for (int i = 0; i < SIZE; i++) {
        seed = seed * 1664525 + 1013904223;
        coin[i] = (int)(seed >> 31);
        mask[i] = i / 50 % 2;
        starts[i + 1] = starts[i] + 2 + 9 * !(seed >> 29);
        in[i] = i * 0.25;
    }
    masked(SIZE, argc);
    rows(SIZE);
    thirds(SIZE, 2 + argc);
    latched(SIZE);
    tossed(SIZE);
    for (int i = 0; i < SIZE; i++)
        printf("%a\n", out[i]);
}
