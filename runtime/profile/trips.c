/* Linked into a program whose loops report their trip counts, and whose nests the values of some
 * variables. The counts live in the file that WHET_TRIPS names, which all its processes share. Each
 * probe is told its first 64-bit word there; a loop has two. */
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

void whet_trips(long word, long is_inclusive, long distance, long step);

/* The name that Fortran compilers look for. */
// NOLINTNEXTLINE(readability-identifier-naming)
void whet_trips_(long word, long is_inclusive, long distance, long step)
    __attribute__((alias("whet_trips")));

/* A loop starts, and is to cover this distance. */
void whet_trips(long word, long is_inclusive, long distance, long step)
{
    if (!counts || step == 0)
        return;
    long span = (step < 0 ? -distance : distance) + is_inclusive, stride = labs(step);
    counts[word] += 1;
    counts[word + 1] += span > 0 ? (span + stride - 1) / stride : 0;
}

void whet_value(long word, long kept, long value);

// NOLINTNEXTLINE(readability-identifier-naming)
void whet_value_(long word, long kept, long value) __attribute__((alias("whet_value")));

/* The words are the number of reports and of different values, and then for the first `kept` of
 * those the value and its count. Threads that meet a new value at once may each give it a place. */
void whet_value(long word, long kept, long value)
{
    if (!counts)
        return;
    _Atomic int64_t *pairs = &counts[word + 2];
    counts[word] += 1;
    for (long i = 0; i < kept; i++)
        if (pairs[(2 * i) + 1] > 0 && pairs[2 * i] == value) {
            pairs[(2 * i) + 1] += 1;
            return;
        }
    const int64_t place = counts[word + 1]++;
    if (place < kept) {
        pairs[2 * place] = value;
        pairs[(2 * place) + 1] = 1;
    }
}
