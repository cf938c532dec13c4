/* A fixed amount of first touch, copying and arithmetic. Writes its own seconds to a file.
 *
 *     work ROUNDS FILE [MICROSECONDS to sleep after each round] */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { COUNT = 1 << 22 };

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + ((double)now.tv_nsec / 1e9);
}

int main(int count, char **words)
{
    if (count < 3)
        return 2;
    double start = seconds();
    double *values = calloc(2 * COUNT, sizeof(double));
    double x = 1;
    for (int round = atoi(words[1]); round > 0; round--) {
        for (int i = 0; i < COUNT; i++)
            values[i] = x = (x * 0.999) + (values[COUNT + i] * 1e-6) + 0.5;
        memcpy(values + COUNT, values, COUNT * sizeof(double));
        if (count > 3)
            usleep((useconds_t)atoi(words[3]));
    }
    FILE *times = fopen(words[2], "a");
    fprintf(times, "%f %g\n", seconds() - start, x);
    return fclose(times);
}
