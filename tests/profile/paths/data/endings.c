/* Threads, a fork in the middle of a loop, longjmp, _exit and a jump that a macro hides. */
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(x) do { static int seen; if (!(x)) return seen; } while (0)

static jmp_buf back;

static void *threaded(void *unused)
{
    volatile int sum = 0;
    for (int i = 0; i < 100000; i++)
        sum += i % 2 ? 1 : 2;
    return unused;
}

static int forking(void)
{
    int child = -1;
    for (int i = 0; i < 100000; i++)
        if (i == 10)
            child = fork();
    return child;
}

static void leaving(int how)
{
    for (int i = 0;; i++)
        if (i == 7)
            how ? longjmp(back, 1) : _exit(0);
}

static void catching(void)
{
    if (!setjmp(back))
        leaving(1);
}

static int hiding(int x)
{
    CHECK(x);
    return 1;
}

static long shared(void)
{
    long sum = 0;
#pragma omp parallel for reduction(+ : sum) num_threads(3)
    for (int i = 0; i < 900; i++) {
        if (i % 3)
            continue;
        sum += i;
    }
#pragma omp parallel num_threads(2)
    {
        for (int i = 0; i < 5; i++) {
#pragma omp atomic
            sum++;
        }
    }
    return sum;
}

int main(void)
{
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, threaded, NULL);
    if (forking() == 0)
        leaving(0);
    wait(NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    catching();
    printf("%d %ld\n", hiding(1), shared());
}
