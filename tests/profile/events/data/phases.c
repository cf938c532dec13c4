/* phases MS PHASE...: spends that much processor time in each phase, and marks it with the kind that
 * it should be given. */
#define _GNU_SOURCE
#include "whet_mark.h"

#include <math.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define KERNEL __attribute__((noinline)) static void
#define OPAQUE(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

enum { LARGE = 1 << 20, SMALL = 1 << 10 };
typedef double Pack __attribute__((vector_size(32)));

static double *from, *to, milliseconds;
static volatile size_t large = LARGE;
static volatile double sink;

KERNEL library_copy(void)
{
    memcpy(to, from, large * sizeof(double));
    OPAQUE(to);
}

KERNEL loop_copy(void)
{
    double *target = to, *source = from;
    for (size_t i = 0, n = large / 2; i < n; i++)
        target[i] = source[2 * i];
    OPAQUE(to);
}

KERNEL fill(void)
{
    memset(to, 1, large * sizeof(double));
    OPAQUE(to);
}

KERNEL first_touch(void)
{
    size_t size = 2 << 20;
    char *fresh = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (size_t i = 0; i < size; i += 4096)
        fresh[i] = 1;
    OPAQUE(fresh);
    munmap(fresh, size);
}

KERNEL scalar(void)
{
    double x = sink;
    for (int i = 0; i < 200000; i++)
        x = x * 0.999 + 0.5;
    sink = x;
}

KERNEL integer(void)
{
    unsigned long x = large;
    for (int i = 0; i < 200000; i++)
        x = (x ^ x >> 7) * 6364136223846793005UL + 1;
    sink = x;
}

KERNEL library_math(void)
{
    double x = 0;
    for (int i = 0; i < 20000; i++)
        x += sin(1000.0 * i);
    sink = x;
}

KERNEL vector(void)
{
    static Pack packs[SMALL];
    for (int round = 0; round < 500; round++) {
        for (int i = 0; i < SMALL; i++)
            packs[i] = packs[i] * 0.999 + 0.5;
        OPAQUE(packs);
    }
}

/* Vector additions in memory that no file backs. */
KERNEL generated(void)
{
#if defined(__x86_64__)
    static const unsigned char code[] = {0x66, 0x0f, 0xef, 0xc0, 0x66, 0x0f, 0x58,
                                         0xc0, 0xff, 0xcf, 0x75, 0xf8, 0xc3};
#else
    static const unsigned code[] = {0x4e60d400, 0x71000400, 0x54ffffc1, 0xd65f03c0};
#endif
    static char *page;
    if (!page) {
        page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        memcpy(page, code, sizeof code);
        mprotect(page, 4096, PROT_READ | PROT_EXEC);
        __builtin___clear_cache(page, page + sizeof code);
    }
    ((void (*)(int))page)(500000);
}

static double used_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static void *repeat(void *work)
{
    for (double end = used_ms() + milliseconds; used_ms() < end;)
        ((void (*)(void))work)();
    return NULL;
}

static void in_thread(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, repeat, (void *)vector);
    pthread_join(thread, NULL);
}

static void in_child(void)
{
    if (fork() == 0) {
        repeat((void *)scalar);
        _exit(0);
    }
    wait(NULL);
}

static void nap(void)
{
    usleep(milliseconds * 1000);
}

static const struct {
    const char *name, *kind;
    void (*work)(void);
    int runs_once;
} phases[] = {
    {"memcpy", "copy", library_copy},   {"loop", "copy", loop_copy},
    {"fill", "store", fill},            {"touch", "allocate", first_touch},
    {"scalar", "scalar", scalar},       {"integer", "scalar", integer},
    {"vector", "vector", vector},       {"generated", "vector", generated},
    {"thread", "vector", in_thread, 1}, {"child", "scalar", in_child, 1},
    {"sleep", "wait", nap, 1},          {"sine", "scalar", library_math},
};

int main(int count, char **words)
{
    milliseconds = atof(words[1]);
    from = memset(malloc(LARGE * sizeof(double)), 1, LARGE * sizeof(double));
    to = memset(malloc(LARGE * sizeof(double)), 1, LARGE * sizeof(double));
    for (int i = 2; i < count; i++) {
        size_t at = 0;
        while (strcmp(phases[at].name, words[i]) != 0)
            at++;
        whet_mark_begin(phases[at].kind);
        if (phases[at].runs_once)
            phases[at].work();
        else
            repeat((void *)phases[at].work);
        whet_mark_end(phases[at].kind);
    }
    return 0;
}
