/* peaks BYTES...: prints one core's peak of operations a second, and then for each size the bytes a
 * second at which it reads that much data over and over. */
#include "stopwatch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The compiler aligns to the widest vector that its target has. */
typedef double Vector __attribute__((vector_size(__BIGGEST_ALIGNMENT__)));

enum { LANES = sizeof(Vector) / sizeof(double), CHAINS = 12, STEPS = 200000, STREAMS = 4 };
enum { TRIES = 3, LEAST_BYTES = 1 << 25 };

static void keep(const Vector *values, int count)
{
    volatile double sum = 0;
    for (int i = 0; i < count; i++)
        for (int lane = 0; lane < LANES; lane++)
            sum += values[i][lane];
}

/* Enough independent chains to hide the latency of every unit. */
static double compute(void)
{
    const volatile double half = 0.5;
    const Vector factor = (Vector){0} + half;
    Vector chains[CHAINS];
    for (int i = 0; i < CHAINS; i++)
        chains[i] = factor + (double)i;
    Stopwatch watch = stopwatch_start(true);
    for (int step = 0; step < STEPS; step++)
#pragma GCC unroll 12
        for (int i = 0; i < CHAINS; i++)
            chains[i] = (chains[i] * factor) + factor;
    keep(chains, CHAINS);
    return 2.0 * LANES * CHAINS * STEPS / stopwatch_read(&watch);
}

static double stream(const Vector *data, size_t length)
{
    const size_t bytes = STREAMS * length * sizeof(Vector), rounds = 1 + (LEAST_BYTES / bytes);
    Vector sums[STREAMS] = {0};
    Stopwatch watch = stopwatch_start(true);
    for (size_t round = 0; round < rounds; round++)
        for (size_t i = 0; i < length; i++)
#pragma GCC unroll 4
            for (size_t k = 0; k < STREAMS; k++)
                sums[k] += data[(k * length) + i];
    keep(sums, STREAMS);
    return (double)(rounds * bytes) / stopwatch_read(&watch);
}

static double best_of(const Vector *data, size_t length)
{
    double best = 0;
    for (int i = 0; i < TRIES; i++) {
        double rate = data ? stream(data, length) : compute();
        best = rate > best ? rate : best;
    }
    return best;
}

int main(int count, char **words)
{
    printf("%g\n", best_of(NULL, 0));
    for (int i = 1; i < count; i++) {
        size_t length = 1 + (strtoull(words[i], NULL, 10) / STREAMS / sizeof(Vector));
        Vector *data = aligned_alloc(sizeof(Vector), STREAMS * length * sizeof(Vector));
        if (!data)
            return 1;
        memset(data, 1, STREAMS * length * sizeof(Vector));
        printf("%g\n", best_of(data, length));
        free(data);
    }
    return 0;
}
