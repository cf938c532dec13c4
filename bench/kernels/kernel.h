/* What the kernels share: input data, a clock, and the two lines that each prints. */
#ifndef KERNEL_H
#define KERNEL_H

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* The problem's size: the first argument, if there is one. */
static inline int size_from(int argc, char **argv, int usual)
{
    return argc > 1 ? atoi(argv[1]) : usual;
}

static inline void *zeroes(size_t count)
{
    void *values = calloc(count, sizeof(double));
    if (!values) {
        perror("calloc");
        exit(1);
    }
    return values;
}

/* Repeatable values in [0, 1). */
static inline void *noise(size_t count, unsigned seed)
{
    double *values = (double *)zeroes(count);
    for (size_t i = 0; i < count; i++) {
        seed = seed * 1664525U + 1013904223U;
        values[i] = (seed >> 8) / 16777216.0;
    }
    return values;
}

/* An n by n matrix whose diagonal outweighs the rest of its row, so that it needs no pivoting. */
static inline void *dominant_matrix(int n, unsigned seed)
{
    double *values = (double *)noise((size_t)n * n, seed);
    for (int i = 0; i < n; i++)
        values[(size_t)i * n + i] += n;
    return values;
}

static inline double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

/* The weights make the checksum depend on where each value is. */
static inline void report(double start, const void *result, size_t count)
{
    double seconds = now() - start, sum = 0;
    const double *values = (const double *)result;
    for (size_t i = 0; i < count; i++)
        sum += values[i] * (double)(i % 13 + 1);
    printf("checksum %.15e\nseconds %.6f\n", sum, seconds);
}

#endif
