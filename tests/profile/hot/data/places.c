/* Spends a like time in each of five nests, which are reached in five ways. */
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "busy.h"

double in_library(void);

static inline double bend(double x)
{
    return x / 3 + 1 / (x + 2);
}

static void through_inlining(void)
{
    for (double end = soon(); used() < end;)
        for (int i = 1; i < COUNT; i++)
            cells[i] = bend(cells[i - 1]);
}

static void through_libm(void)
{
    for (double end = soon(); used() < end;)
        for (int i = 1; i < COUNT; i++)
            cells[i] = tgamma(1.5 + i % 7);
}

static void *in_thread(void *unused)
{
    for (double end = soon(); used() < end;)
        for (int i = 1; i < COUNT; i++)
            cells[i] = 1 / (cells[i - 1] + 2);
    return unused;
}

int main(void)
{
    through_inlining();
    through_libm();
    in_library();
    pthread_t thread;
    pthread_create(&thread, NULL, in_thread, NULL);
    pthread_join(thread, NULL);
    if (fork() == 0) {
        in_header();
        _exit(cells[9] < 0);
    }
    wait(NULL);
    return cells[9] < 0;
}
