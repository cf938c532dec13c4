/* Replays one saved call of a nest: lays its data out as the program had it, times the nest, and
 * compares what it wrote. It is linked with a generated whet_entry.
 *
 *     replay [-c EXPECTED] [-o RESULTS] [-s SECONDS] [-l LIMIT] [-f] [-a] SAMPLE
 *
 * -s repeats the call for about that long. -l ends the process by SIGPROF when one call takes more
 * processor time than that. -f empties the caches before each
 * call. -a also checks all that must not be written. It prints: seconds a call, elements compared,
 * elements that differ, the largest error. */
#include "replay_format.h"
#include "stopwatch.h"

#include <fcntl.h>
#include <float.h>
#include <math.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <stdnoreturn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    MAX_CALLS = 2000,
    ALIGNMENT = 2 << 20,  /* addresses keep their remainder by this */
    ISLAND_GAP = 1 << 28, /* regions that lie closer keep their distance */
    CACHE_LINE = 64,
    LEAST_FLUSH = 32 << 20,
};

/* Each of the slots is the address of one of the nest's variables. */
void whet_entry(void **slots);

/* Neighbouring regions, which move together. */
typedef struct {
    uint64_t first, end;
    char *home; /* where `first` is now */
} Island;

typedef struct {
    const char *bytes;
    uint64_t size;
} Mapping;

typedef struct {
    const SampleHeader *header;
    const Slot *slots;
    const Range *ranges, *regions;
    const char **saved; /* the bytes of each region */
    char **live;        /* where each region is now */
    Island *islands;
    int64_t island_count;
    _Alignas(SLOT_BYTES) unsigned char values[CAPTURE_MAX_SLOTS][SLOT_BYTES];
    void *arguments[CAPTURE_MAX_SLOTS];
} Sample;

typedef struct {
    const char *expected, *results;
    double seconds, limit;

    bool flushes, finds_strays;
} Options;

typedef struct {
    long compared, differing;
    double error; /* relative to the largest magnitude in its range */
} Difference;

static noreturn void fail(const char *what, const char *path)
{
    fprintf(stderr, "replay: %s %s\n", what, path);
    _exit(2);
}

static void *reserve(uint64_t size)
{
    void *memory = mmap(NULL, size + 1, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        fail("out of", "memory");
    return memory;
}

static Mapping map_file(const char *path)
{
    struct stat status;
    int file = open(path, O_RDONLY);
    if (file < 0 || fstat(file, &status) != 0)
        fail("cannot read", path);
    size_t size = (size_t)status.st_size;
    const char *bytes =
        size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0) : "";
    if (bytes == MAP_FAILED)
        fail("cannot map", path);
    close(file);
    return (Mapping){bytes, size};
}

static const char *take(Mapping *rest, uint64_t count, uint64_t size)
{
    const char *start = rest->bytes;
    if (count > rest->size / size)
        fail("a data file is", "too short");
    rest->bytes += count * size;
    rest->size -= count * size;
    return start;
}

static void form_islands(Sample *sample)
{
    sample->islands = reserve(sizeof(Island) * (uint64_t)sample->header->region_count);
    Island *last = NULL;
    for (int64_t i = 0; i < sample->header->region_count; i++) {
        const Range *region = &sample->regions[i];
        if (!last || region->address - last->end > ISLAND_GAP) {
            last = &sample->islands[sample->island_count++];
            last->first = region->address;
        }
        last->end = region->address + region->size;
    }
    for (int64_t i = 0; i < sample->island_count; i++) {
        Island *island = &sample->islands[i];
        char *space = reserve(island->end - island->first + (3 * (uint64_t)ALIGNMENT));
        island->home = space + ALIGNMENT + ((island->first - (uintptr_t)space) % ALIGNMENT);
    }
}

/* A pointer may lie outside what is touched through it, so it moves with the nearest island. */
static char *relocate(const Sample *sample, uint64_t address)
{
    const Island *nearest = NULL;
    uint64_t least = UINT64_MAX;
    for (int64_t i = 0; i < sample->island_count; i++) {
        const Island *island = &sample->islands[i];
        uint64_t beyond = address > island->end ? address - island->end : 0;
        uint64_t distance = address < island->first ? island->first - address : beyond;
        if (distance < least) {
            least = distance;
            nearest = island;
        }
    }
    return address && nearest ? nearest->home + (int64_t)(address - nearest->first) : NULL;
}

static const char *saved_bytes(const Sample *sample, uint64_t address)
{
    int64_t low = 0;
    for (int64_t high = sample->header->region_count; high - low > 1;) {
        int64_t middle = (low + high) / 2;
        *(sample->regions[middle].address <= address ? &low : &high) = middle;
    }
    return sample->saved[low] + (address - sample->regions[low].address);
}

/* One call makes the pages faster than a fault for each. */
static void populate(char *start, uint64_t size)
{
#ifdef MADV_POPULATE_WRITE
    uint64_t offset = (uintptr_t)start % (uint64_t)sysconf(_SC_PAGESIZE);
    madvise(start - offset, size + offset, MADV_POPULATE_WRITE);
#endif
}

static void load(Sample *sample, const char *path)
{
    Mapping rest = map_file(path);
    const SampleHeader *header = sample->header = (const void *)take(&rest, 1, sizeof *header);
    if (memcmp(header->magic, SAMPLE_MAGIC, sizeof header->magic) != 0 ||
        header->version != REPLAY_FORMAT_VERSION || header->slot_count > CAPTURE_MAX_SLOTS)
        fail("not a sample of this version:", path);
    uint64_t count = (uint64_t)header->region_count;
    sample->slots = (const void *)take(&rest, (uint64_t)header->slot_count, sizeof(Slot));
    sample->ranges = (const void *)take(&rest, (uint64_t)header->range_count, sizeof(Range));
    sample->regions = (const void *)take(&rest, count, sizeof(Range));
    sample->saved = (const char **)reserve(sizeof(char *) * count);
    sample->live = (char **)reserve(sizeof(char *) * count);
    form_islands(sample);
    for (uint64_t i = 0; i < count; i++) {
        sample->saved[i] = take(&rest, sample->regions[i].size, 1);
        sample->live[i] = relocate(sample, sample->regions[i].address);
        populate(sample->live[i], sample->regions[i].size);
        memcpy(sample->live[i], sample->saved[i], sample->regions[i].size);
    }
}

static void restore_ranges(const Sample *sample, int64_t flag)
{
    for (int64_t i = 0; i < sample->header->range_count; i++) {
        const Range *range = &sample->ranges[i];
        if (range->flags & flag)
            memcpy(relocate(sample, range->address), saved_bytes(sample, range->address),
                   range->size);
    }
}

static void move_pointer(const Sample *sample, void *to, const void *from)
{
    uint64_t address = 0;
    memcpy(&address, from, sizeof address);
    char *moved = relocate(sample, address);
    memcpy(to, (const void *)&moved, sizeof moved);
}

/* A vector's end moves with its start. A span has a count there, which is far less. */
static void move_end(char *live, const char *saved)
{
    uint64_t before[2];
    uint64_t after[2];
    memcpy(before, saved, sizeof before);
    memcpy(after, live, sizeof after);
    if (before[1] >= before[0])
        after[1] = after[0] + (before[1] - before[0]);
    memcpy(live, after, sizeof after);
}

/* Points the pointers at where their data now is, and sets the variables. */
static void set_variables(Sample *sample)
{
    for (int64_t i = 0; i < sample->header->range_count; i++) {
        const Range *range = &sample->ranges[i];
        if (!(range->flags & DATA_POINTER))
            continue;
        char *live = relocate(sample, range->address);
        const char *saved = saved_bytes(sample, range->address);
        for (uint64_t offset = 0; offset < range->size; offset += (uint64_t)range->element_size) {
            move_pointer(sample, live + offset, saved + offset);
            if (range->flags & DATA_CONTAINER)
                move_end(live + offset, saved + offset);
        }
    }
    for (int64_t i = 0; i < sample->header->slot_count; i++) {
        const Slot *slot = &sample->slots[i];
        sample->arguments[i] = sample->values[i];
        memcpy(sample->values[i], slot->value, SLOT_BYTES);
        if (slot->flags & DATA_OBJECT)
            move_pointer(sample, (void *)&sample->arguments[i], slot->value);
        else if (slot->flags & DATA_POINTER)
            move_pointer(sample, sample->values[i], slot->value);
    }
}

static double real_at(const char *bytes, int64_t size, bool is_quad)
{
    union {
        float single;
        double twice;
        long double extended;
#ifdef __SIZEOF_FLOAT128__
        __extension__ __float128 quad;
#else
        long double quad;
#endif
    } value = {0};
    memcpy(&value, bytes, (size_t)size < sizeof value ? (size_t)size : sizeof value);
    if (size == sizeof(float))
        return value.single;
    if (size == sizeof(double))
        return value.twice;
    return is_quad ? (double)value.quad : (double)value.extended;
}

static void compare_reals(Difference *total, const char *actual, const char *expected,
                          uint64_t bytes, int64_t size, bool is_quad)
{
    size_t meaningful = size > 10 && !is_quad && LDBL_MANT_DIG == 64 ? 10 : (size_t)size;
    double largest = DBL_MIN;
    double worst = 0;
    for (uint64_t offset = 0; offset + (uint64_t)size <= bytes; offset += (uint64_t)size) {
        double want = real_at(expected + offset, size, is_quad);
        if (isfinite(want) && fabs(want) > largest)
            largest = fabs(want);
        if (memcmp(actual + offset, expected + offset, meaningful) == 0)
            continue;
        double have = real_at(actual + offset, size, is_quad);
        if (isnan(want) && isnan(have))
            continue;
        total->differing++;
        worst = isfinite(have - want) ? fmax(worst, fabs(have - want)) : INFINITY;
    }
    total->error = fmax(total->error, worst / largest);
}

static void compare(Difference *total, const char *actual, const char *expected, const Range *shape)
{
    int64_t size = shape->element_size;
    total->compared += (long)(shape->size / (uint64_t)size);
    if (memcmp(actual, expected, shape->size) == 0)
        return;
    if (shape->flags & (DATA_REAL | DATA_COMPLEX)) {
        compare_reals(total, actual, expected, shape->size,
                      shape->flags & DATA_COMPLEX ? size / 2 : size, shape->flags & DATA_QUAD);
        return;
    }
    for (uint64_t offset = 0; offset + (uint64_t)size <= shape->size; offset += (uint64_t)size)
        total->differing += memcmp(actual + offset, expected + offset, (size_t)size) != 0;
    total->error = INFINITY;
}

/* Where the results go: compared with a file, written to one, or both. */
typedef struct {
    Mapping expected;
    FILE *file;
    Difference difference;
} Results;

static void hand_over(Results *results, const void *bytes, const Range *shape)
{
    if (!(shape->flags & DATA_WRITTEN))
        return;
    if (results->expected.bytes)
        compare(&results->difference, bytes, take(&results->expected, shape->size, 1), shape);
    if (results->file && fwrite(bytes, 1, shape->size, results->file) != shape->size)
        fail("cannot write", "the results");
}

/* With all that may be written put back, any difference is a write that must not happen. */
static void find_stray_writes(const Sample *sample, Difference *difference)
{
    restore_ranges(sample, DATA_WRITTEN);
    for (int64_t i = 0; i < sample->header->region_count; i++)
        if (memcmp(sample->live[i], sample->saved[i], sample->regions[i].size) != 0) {
            difference->differing++;
            difference->error = INFINITY;
        }
}

static Difference check(const Sample *sample, const Options *options)
{
    Results results = {.expected = options->expected ? map_file(options->expected) : (Mapping){0},
                       .file = options->results ? fopen(options->results, "wb") : NULL};
    restore_ranges(sample, DATA_POINTER);
    for (int64_t i = 0; i < sample->header->range_count; i++)
        hand_over(&results, relocate(sample, sample->ranges[i].address), &sample->ranges[i]);
    for (int64_t i = 0; i < sample->header->slot_count; i++) {
        const Slot *slot = &sample->slots[i];
        hand_over(&results, sample->values[i],
                  &(Range){0, (uint64_t)slot->size, slot->flags, slot->size});
    }
    if (options->results && (!results.file || fclose(results.file) != 0))
        fail("cannot write", options->results);
    if (options->finds_strays)
        find_stray_writes(sample, &results.difference);
    return results.difference;
}

static void flush_caches(void)
{
    long largest = sysconf(_SC_LEVEL3_CACHE_SIZE);
    uint64_t size = 2 * (uint64_t)(largest > LEAST_FLUSH ? largest : LEAST_FLUSH);
    char *filler = reserve(size);
    for (uint64_t offset = 0; offset < size; offset += CACHE_LINE)
        ((volatile char *)filler)[offset] = 1;
    munmap(filler, size + 1);
}

static void set_limit(timer_t timer, double seconds)
{
    struct timespec time = {(time_t)seconds, (long)(1e9 * fmod(seconds, 1))};
    timer_settime(timer, 0, &(struct itimerspec){.it_value = time}, NULL);
}

static double time_call(Sample *sample, const Options *options, timer_t timer)
{
    set_variables(sample);
    if (options->flushes)
        flush_caches();
    set_limit(timer, options->limit);
    Stopwatch watch = stopwatch_start(true);
    whet_entry(sample->arguments);
    double seconds = stopwatch_read(&watch);
    set_limit(timer, 0);
    return seconds;
}

static int by_value(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Noise only ever adds time, so the lower quartile stands for all calls. */
static double time_calls(Sample *sample, const Options *options)
{
    double times[MAX_CALLS];
    size_t count = 0;
    timer_t timer;
    struct sigevent alarm = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGPROF};
    if (timer_create(CLOCK_THREAD_CPUTIME_ID, &alarm, &timer) != 0)
        fail("cannot make", "a timer");
    double start = now(CLOCK_MONOTONIC);
    for (;;) {
        times[count++] = time_call(sample, options, timer);
        double allowed = count < 3 ? 3 * options->seconds : options->seconds;
        if (count == MAX_CALLS || now(CLOCK_MONOTONIC) - start >= allowed)
            break;
        restore_ranges(sample, DATA_WRITTEN);
    }
    qsort(times, count, sizeof *times, by_value);
    return times[count / 4];
}

static Options read_options(int count, char **words)
{
    Options options = {0};
    for (int letter; (letter = getopt(count, words, "c:o:s:l:fa")) != -1;) {
        if (letter == 'c')
            options.expected = optarg;
        if (letter == 'o')
            options.results = optarg;
        if (letter == 's')
            options.seconds = strtod(optarg, NULL);
        if (letter == 'l')
            options.limit = strtod(optarg, NULL);

        options.flushes |= letter == 'f';
        options.finds_strays |= letter == 'a';
    }
    if (optind != count - 1)
        fail("needs", "one sample");
    return options;
}

int main(int count, char **words)
{
    Options options = read_options(count, words);
    Sample sample = {0};
    load(&sample, words[optind]);
    double seconds = time_calls(&sample, &options);
    Difference difference = check(&sample, &options);
    printf("%.9g %ld %ld %.3g\n", seconds, difference.compared, difference.differing,
           difference.error);
    return 0;
}
