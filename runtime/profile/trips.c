/* Linked into a program whose loops report their trip counts. The counts live in the file that
 * WHET_TRIPS names, two 64-bit words a loop, which all its processes share. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
static _Atomic int64_t *counts;

__attribute__((constructor(101))) static void map_counts(void)
{
    const char *path = getenv("WHET_TRIPS");
    int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (file < 0)
        return;
    void *memory =
        mmap(NULL, (size_t)lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (memory != MAP_FAILED)
        counts = memory;
}

void whet_trips(long loop, long is_inclusive, long distance, long step);

/* The name that Fortran compilers look for. */
// NOLINTNEXTLINE(readability-identifier-naming)
void whet_trips_(long loop, long is_inclusive, long distance, long step)
    __attribute__((alias("whet_trips")));

/* A loop starts, and is to cover this distance. */
void whet_trips(long loop, long is_inclusive, long distance, long step)
{
    if (!counts || step == 0)
        return;
    long span = (step < 0 ? -distance : distance) + is_inclusive, stride = labs(step);
    counts[2 * loop] += 1;
    counts[(2 * loop) + 1] += span > 0 ? (span + stride - 1) / stride : 0;
}
