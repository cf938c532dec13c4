/* The probes of capture.c once more, for a nest that is compared inside the program. They keep a
 * checksum of what it leaves in the memory that it may write, and in its scalars.
 *
 *     whet_select(nest); [whet_enter();] whet_range(...)...; whet_rows(...)...;
 *     whet_start(nest);  THE NEST  whet_stop(nest);
 *     whet_slot(...)...; whet_leave(nest);
 *
 * whet_enter says that the nest may write anywhere: the checksum then also takes in how the call
 * changes the heap and static memory.
 *
 * No address goes into a checksum, so two builds of a program give the same. All threads and
 * processes add to it, in any order. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "probe.h"
#include "replay_format.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

/* Every call is taken until it has cost so many bytes, and then those at powers of two. */
enum { FREE_BYTES = 128 << 20, LEAST_COST = 4096, CHUNK = 1 << 15, PATH_BYTES = 4200 };
enum { MAPS_BYTES = 1 << 20, MOST_SCANNED_GIB = 16 };

typedef struct {
    BitsDigest *shared;
    uint64_t calls, cost;
    bool is_taken; /* the present call */
    Range *ranges;
    size_t count, capacity;
    uint64_t before, after, scalars, elements;
    bool is_unreadable;
    bool scans;
    uint64_t scanned; /* the sum over all memory before the call; after it, by how much that grew */
} Follower;

typedef struct {
    Follower followers[CAPTURE_MAX_NESTS];
    long nest; /* whose ranges or scalars are coming */
    uint64_t chunk[CHUNK / sizeof(uint64_t)];
    char maps[MAPS_BYTES];
} State;

static State *state(void)
{
    return thread_state(sizeof(State));
}

static Follower *described(void)
{
    return &state()->followers[state()->nest];
}

static uint64_t mix(uint64_t x)
{
    x = (x ^ (x >> 32)) * 0x9e3779b97f4a7c15U;
    x = (x ^ (x >> 29)) * 0xd6e8feb86659fd93U;
    return x ^ (x >> 32);
}

/* The bytes of the real numbers in a range, if those are floats or doubles; else 0. */
static size_t real_bytes(const Range *range)
{
    int64_t size = range->flags & DATA_COMPLEX ? range->element_size / 2 : range->element_size;
    return (range->flags & (DATA_REAL | DATA_COMPLEX)) && (size == 4 || size == 8) ? (size_t)size
                                                                                   : 0;
}

/* A compiler may swap the operands of a sum, and so choose which NaN comes out. */
static uint64_t one_nan(uint64_t word, size_t real)
{
    bool is_nan = real == 4 ? (word & 0x7fffffffU) > 0x7f800000U
                            : real == 8 && word << 1 > 0xffe0000000000000U;
    return is_nan ? UINT64_MAX : word;
}

/* A sum over words, so that those which a call leaves alone cancel in after - before. */
static uint64_t sum_words(const unsigned char *bytes, size_t size, size_t real, uint64_t *position)
{
    uint64_t sum = 0;
    size_t step = real ? real : 1;
    for (size_t done = 0; done < size; done += step) {
        uint64_t word = bytes[done];
        uint32_t half = 0;
        if (real == 8)
            memcpy(&word, bytes + done, 8);
        if (real == 4) {
            memcpy(&half, bytes + done, 4);
            word = half;
        }
        sum += mix(one_nan(word, real) ^ mix(++*position));
    }
    return sum;
}

/* Fetches the next chunk, and returns its size. The kernel reads the memory, so a range that is not
 * mapped is an error and not a crash. */
static size_t fetch(Follower *follower, uint64_t address, uint64_t end)
{
    size_t size = end - address < CHUNK ? end - address : CHUNK;
    struct iovec to = {state()->chunk, size}, from = {(void *)at(address), size};
    follower->is_unreadable |= process_vm_readv(getpid(), &to, 1, &from, 1, 0) != (long)size;
    return size;
}

static uint64_t sum_ranges(Follower *follower)
{
    uint64_t sum = 0, position = 0;
    for (size_t i = 0; i < follower->count; i++) {
        const Range *range = &follower->ranges[i];
        uint64_t end = range->address + range->size;
        for (uint64_t from = range->address; from < end && !follower->is_unreadable; from += CHUNK)
            sum += sum_words((const unsigned char *)state()->chunk, fetch(follower, from, end),
                             real_bytes(range), &position);
    }
    return sum;
}

/* Layouts differ between builds, so a word counts wherever it lies, and not at all if it could be
 * an address. As a double it would then be subnormal. Zero counts nothing, so new pages do not. */
static uint64_t sum_anywhere(Follower *follower, uint64_t begin, uint64_t end)
{
    const uint64_t *words = state()->chunk;
    uint64_t sum = 0;
    for (uint64_t from = begin; from < end && !follower->is_unreadable; from += CHUNK) {
        size_t count = fetch(follower, from, end) / sizeof *words;
        for (size_t i = 0; i < count; i++)
            if (words[i] >> 40 == 0 || words[i] >> 48 != 0)
                sum += mix(one_nan(words[i], sizeof *words));
    }
    return sum;
}

/* Without stdio, which would change the heap. */
static bool read_maps(char *maps)
{
    int file = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    size_t size = 0;
    for (ssize_t more; (more = read(file, maps + size, MAPS_BYTES - 1 - size)) > 0;)
        size += (size_t)more;
    close(file);
    maps[size] = 0;
    return size > 0 && maps[size - 1] == '\n' && size < MAPS_BYTES - 1;
}

/* All that is private and writable, but for these probes' own state and this thread's stack, on
 * which each build keeps other temporaries. */
static uint64_t sum_memory(Follower *follower)
{
    const uint64_t own = (uintptr_t)state(), own_end = own + sizeof(State);
    const uint64_t stack = (uintptr_t)__builtin_frame_address(0);
    uint64_t sum = 0, total = 0;
    follower->is_unreadable |= !read_maps(state()->maps);
    for (char *line = state()->maps; *line && !follower->is_unreadable;
         line = strchr(line, '\n') + 1) {
        uint64_t begin = strtoull(line, &line, 16), end = strtoull(line + 1, &line, 16);
        if (line[2] != 'w' || line[4] != 'p' || (begin <= stack && stack < end))
            continue;
        total += end - begin;
        follower->is_unreadable |= total >> 30 >= MOST_SCANNED_GIB;
        bool holds_own = begin < own_end && own < end;
        sum += sum_anywhere(follower, begin, holds_own ? own : end);
        sum += holds_own ? sum_anywhere(follower, own_end, end) : 0;
    }
    return sum;
}

static BitsDigest *open_digest(long nest)
{
    const char *folder = getenv(CAPTURE_FOLDER_VARIABLE);
    char path[PATH_BYTES];
    int saved_errno = errno;
    snprintf(path, sizeof path, "%s/%ld.bits", folder ? folder : "", nest);
    int file = folder ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
    void *mapping = MAP_FAILED;
    if (file >= 0 && posix_fallocate(file, 0, sizeof(BitsDigest)) == 0)
        mapping = mmap(NULL, sizeof(BitsDigest), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (file >= 0)
        close(file);
    errno = saved_errno;
    return mapping == MAP_FAILED ? NULL : mapping;
}

PROBE(whet_select, (long nest))
{
    state()->nest = nest;
    Follower *follower = described();
    if (follower->calls++ == 0)
        follower->shared = open_digest(nest);
    follower->is_taken = follower->shared && (follower->cost < FREE_BYTES ||
                                              (follower->calls & (follower->calls - 1)) == 0);
    follower->count = follower->scalars = follower->elements = 0;
    follower->cost += LEAST_COST;
}

/* A scan is costly, so only the calls 1, 2, 8, 32 and so on get one. */
PROBE(whet_enter, (void))
{
    Follower *follower = described();
    uint64_t call = follower->calls;
    follower->scans = true;
    follower->is_taken &= call == 1 || ((call & (call - 1)) == 0 && __builtin_ctzll(call) % 2 == 1);
}

PROBE(whet_range, (long first, long last, long element_size, long flags))
{
    Follower *follower = described();
    if (!follower->is_taken || !(flags & DATA_WRITTEN))
        return;
    if (follower->count == follower->capacity) {
        follower->capacity = (2 * follower->capacity) + 64;
        Range *larger = realloc(follower->ranges, sizeof(Range) * follower->capacity);
        if (!larger)
            abort();
        follower->ranges = larger;
    }
    /* An empty range also ends before it begins; only a section with a negative stride is lost. */
    uint64_t size = last < first ? 0 : (uint64_t)(last - first + element_size);
    follower->ranges[follower->count++] = (Range){(uint64_t)first, size, flags, element_size};
    follower->elements += size / (uint64_t)element_size;
    follower->cost += size + LEAST_COST;
}

PROBE(whet_rows,
      (long first, long last, long entry_size, long from, long to, long element_size, long flags))
{
    if (described()->is_taken)
        each_row(whet_range, first, last, entry_size, from, to, element_size, flags);
}

static void take_sums(Follower *follower, uint64_t *of_ranges)
{
    int saved_errno = errno;
    if (follower->is_taken)
        *of_ranges = sum_ranges(follower);
    errno = 0;
    if (follower->is_taken && follower->scans)
        follower->scanned = sum_memory(follower) - follower->scanned;
    errno = saved_errno;
}

TIMER_PROBE(whet_start)
{
    Follower *follower = &state()->followers[nest];
    follower->scanned = 0;
    take_sums(follower, &follower->before);
    return 0;
}

TIMER_PROBE(whet_stop)
{
    state()->nest = nest;
    Follower *follower = described();
    take_sums(follower, &follower->after);
    return 0;
}

PROBE(whet_slot, (long address, long size, long flags))
{
    Follower *follower = described();
    Range scalar = {.flags = flags, .element_size = size};
    uint64_t position = follower->scalars;
    /* Of x87's long double the last bytes are padding. */
    bool is_padded = __LDBL_MANT_DIG__ == 64 && (flags & (DATA_REAL | DATA_QUAD)) == DATA_REAL &&
                     size == sizeof(long double);
    follower->scalars += sum_words(at((uint64_t)address), is_padded ? 10 : (size_t)size,
                                   real_bytes(&scalar), &position);
    follower->elements++;
}

PROBE(whet_leave, (long nest))
{
    Follower *follower = &state()->followers[nest];
    if (!follower->is_taken)
        return;
    BitsDigest *digest = follower->shared;
    digest->calls++;
    digest->elements += follower->elements;
    digest->unreadable += follower->is_unreadable;
    digest->changing_calls += follower->scanned != 0;
    uint64_t all = follower->after + follower->scalars + follower->scanned;
    digest->left += mix(all);
    digest->changed += mix(all - follower->before);
    follower->is_taken = false;
}
