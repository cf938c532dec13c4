/* The probes that whet puts around hot nests. They time each call, and save the data of a few.
 *
 *     whet_enter(); whet_size(n)...; whet_select(nest);
 *     whet_slot(...)...; whet_range(...)...; whet_rows(...)...;
 *     whet_start(nest);  THE NEST  whet_stop(nest);
 *     whet_result(...)...; whet_leave(nest);
 *
 * whet_start and whet_stop alone only time. After whet_turn(nest), which chooses among the nest's
 * variants, they time the lot that it has put the call in. Each nest is followed in one thread of
 * one process: the first to reach it. */
#include "probe.h"
#include "replay_format.h"
#include "stopwatch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { PATH_BYTES = 4200, CPU_CLOCK_CALLS = 2000 };

/* Every thread and process keeps its own, so that all choose alike. */
typedef struct {
    bool is_read;
    char variants[CAPTURE_MAX_CLASSES]; /* for each lot */
    uint64_t calls, most_calls;
    CallClass untimed; /* takes the calls after those */
} Turns;

typedef struct {
    Turns turns;
    bool is_claimed;
    Tally *tally; /* NULL if another thread or process follows the nest */
    CallClass *current;
    int64_t calls, stop_after;
    Stopwatch watch;
    int64_t next_save[CAPTURE_MAX_CLASSES];     /* the call of each class to save next */
    double saving_seconds[CAPTURE_MAX_CLASSES]; /* what saving has cost so far */
} Follower;

/* The call that is being described. */
typedef struct {
    uint64_t key;
    bool is_saving;
    bool is_open; /* it is being saved, and its slots and ranges are still coming */
    long nest;
    Slot slots[CAPTURE_MAX_SLOTS];
    int64_t slot_count;
    Range *ranges;
    int64_t range_count, range_capacity;
    SaveState state;
    double seconds;
} Call;

typedef struct {
    Follower followers[CAPTURE_MAX_NESTS];
    Call call;
    uint64_t bytes_saved;
    long switches, finished_switches;
} State;

static State *state(void)
{
    return thread_state(sizeof(State));
}

static int create(long nest, long class, const char *suffix, int flags)
{
    const char *folder = getenv(CAPTURE_FOLDER_VARIABLE);
    char path[PATH_BYTES];
    if (!folder)
        return -1;
    if (class < 0)
        snprintf(path, sizeof path, "%s/%ld.%s", folder, nest, suffix);
    else
        snprintf(path, sizeof path, "%s/%ld.%ld.%s", folder, nest, class, suffix);
    return open(path, O_RDWR | O_CREAT | O_CLOEXEC | flags, 0600);
}

/* The tally is a shared mapping, so it is complete however the program ends. */
static void claim(Follower *follower, long nest)
{
    static const Tally empty = {.version = REPLAY_FORMAT_VERSION};
    const char *stop = getenv(CAPTURE_STOP_VARIABLE);
    int saved_errno = errno;
    int file = create(nest, -1, "tally", O_EXCL);
    follower->is_claimed = true;
    follower->stop_after = stop ? strtoll(stop, NULL, 10) : 0;
    if (file >= 0 && write(file, &empty, sizeof empty) == sizeof empty) {
        void *mapping = mmap(NULL, sizeof empty, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        follower->tally = mapping == MAP_FAILED ? NULL : mapping;
    }
    if (file >= 0)
        close(file);
    errno = saved_errno;
}

static Follower *follow(long nest)
{
    Follower *follower = &state()->followers[nest];
    if (!follower->is_claimed)
        claim(follower, nest);
    return follower->tally ? follower : NULL;
}

/* Once the table is full, new sizes count toward its last class. */
static CallClass *find_class(Tally *tally, uint64_t key)
{
    for (int64_t i = 0; i < tally->class_count; i++)
        if (tally->classes[i].key == key)
            return &tally->classes[i];
    if (tally->class_count < CAPTURE_MAX_CLASSES)
        tally->classes[tally->class_count++].key = key;
    return &tally->classes[tally->class_count - 1];
}

static long class_index(const Follower *follower)
{
    return follower->current - follower->tally->classes;
}

static void add_range(Call *call, Range range)
{
    if (call->range_count == call->range_capacity) {
        int64_t capacity = (2 * call->range_capacity) + 64;
        Range *larger = realloc(call->ranges, sizeof(Range) * (size_t)capacity);
        if (!larger) {
            call->state = SAVE_TOO_LARGE;
            return;
        }
        call->ranges = larger;
        call->range_capacity = capacity;
    }
    call->ranges[call->range_count++] = range;
}

static int by_address(const void *left, const void *right)
{
    const Range *a = left;
    const Range *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

/* Sorts the ranges and joins those that touch. Returns how many are left. */
static int64_t merge(Range *ranges, int64_t count)
{
    int64_t kept = 0;
    qsort(ranges, (size_t)count, sizeof *ranges, by_address);
    for (int64_t i = 0; i < count; i++) {
        Range *last = kept ? &ranges[kept - 1] : NULL;
        uint64_t end = ranges[i].address + ranges[i].size;
        if (!last || ranges[i].address > last->address + last->size)
            ranges[kept++] = ranges[i];
        else if (end > last->address + last->size)
            last->size = end - last->address;
    }
    return kept;
}

/* The kernel reads the memory, so a range that is not mapped is an error and not a crash. */
static void put(Call *call, int file, const void *bytes, uint64_t size)
{
    for (uint64_t done = 0; done < size && call->state == SAVE_NONE;) {
        ssize_t written = write(file, (const char *)bytes + done, size - done);
        if (written > 0)
            done += (uint64_t)written;
        else if (errno != EINTR)
            call->state = errno == EFAULT ? SAVE_UNREADABLE : SAVE_NO_SPACE;
    }
}

static bool fits(const Follower *follower, const Range *regions, int64_t count)
{
    uint64_t bytes = 0;
    for (int64_t i = 0; i < count; i++)
        bytes += regions[i].size;
    uint64_t total = state()->bytes_saved + (follower->current->state == SAVE_DONE ? 0 : bytes);
    if (bytes >> 20 >= CAPTURE_MAX_CALL_MIB || total >> 20 >= CAPTURE_MAX_RUN_MIB)
        return false;
    state()->bytes_saved = total;
    return true;
}

static void save_inputs(const Follower *follower, Call *call)
{
    size_t size = sizeof(Range) * (size_t)call->range_count;
    Range *regions = malloc(size + 1);
    if (!regions) {
        call->state = SAVE_TOO_LARGE;
        return;
    }
    if (size > 0)
        memcpy(regions, call->ranges, size);
    SampleHeader header = {.version = REPLAY_FORMAT_VERSION,
                           .slot_count = call->slot_count,
                           .range_count = call->range_count,
                           .region_count = merge(regions, call->range_count)};
    memcpy(header.magic, SAMPLE_MAGIC, sizeof header.magic);
    if (!fits(follower, regions, header.region_count))
        call->state = SAVE_TOO_LARGE;
    int file = create(call->nest, class_index(follower), "in", O_TRUNC);
    put(call, file, &header, sizeof header);
    put(call, file, call->slots, sizeof(Slot) * (uint64_t)call->slot_count);
    put(call, file, call->ranges, size);
    put(call, file, regions, sizeof(Range) * (uint64_t)header.region_count);
    for (int64_t i = 0; i < header.region_count; i++)
        put(call, file, at(regions[i].address), regions[i].size);
    if (file >= 0)
        close(file);
    free(regions);
}

static void save_results(const Follower *follower, Call *call)
{
    int file = create(call->nest, class_index(follower), "out", O_TRUNC);
    for (int64_t i = 0; i < call->range_count; i++)
        if (call->ranges[i].flags & DATA_WRITTEN)
            put(call, file, at(call->ranges[i].address), call->ranges[i].size);
    for (int64_t i = 0; i < call->slot_count; i++)
        if (call->slots[i].flags & DATA_WRITTEN)
            put(call, file, call->slots[i].value, (uint64_t)call->slots[i].size);
    if (file >= 0)
        close(file);
}

static void timed_save(Follower *follower, Call *call, void (*save)(const Follower *, Call *))
{
    int saved_errno = errno;
    double start = now(CLOCK_MONOTONIC);
    save(follower, call);
    follower->saving_seconds[class_index(follower)] += now(CLOCK_MONOTONIC) - start;
    errno = saved_errno;
}

static bool is_saving(long nest)
{
    return state()->call.is_saving && state()->call.nest == nest;
}

PROBE(whet_enter, (void))
{
    state()->call.key = 0;
}

/* Sizes of one octave fall into one class. */
PROBE(whet_size, (long size))
{
    uint64_t octave = size > 0 ? 64 - (uint64_t)__builtin_clzl((unsigned long)size) : 0;
    state()->call.key = (state()->call.key * 67) + octave;
}

/* A first call often works on zeroes, so later ones replace it for as long as that is cheap. */
PROBE(whet_select, (long nest))
{
    Call *call = &state()->call;
    Follower *follower = follow(nest);
    if (!follower || call->is_saving)
        return;
    CallClass *class = follower->current = find_class(follower->tally, call->key);
    long index = class_index(follower);
    if (class->key != call->key || class->calls < follower->next_save[index] ||
        class->state > SAVE_DONE ||
        (class->calls > 1 && class->seconds < 4 * follower->saving_seconds[index]))
        return;
    follower->next_save[index] = (4 * class->calls) + 1;
    call->is_saving = call->is_open = true;
    call->nest = nest;
    call->state = SAVE_NONE;
    call->slot_count = call->range_count = 0;
}

PROBE(whet_slot, (long address, long size, long flags))
{
    Call *call = &state()->call;
    if (!call->is_open)
        return;
    Slot *slot = &call->slots[call->slot_count++];
    *slot = (Slot){.flags = flags, .size = size};
    memcpy(slot->value, flags & DATA_OBJECT ? &address : at((uint64_t)address), (size_t)size);
}

/* first and last are the addresses of elements. */
PROBE(whet_range, (long first, long last, long element_size, long flags))
{
    if (state()->call.is_open && last >= first)
        add_range(&state()->call, (Range){(uint64_t)first, (uint64_t)(last - first + element_size),
                                          flags, element_size});
}

PROBE(whet_rows,
      (long first, long last, long entry_size, long from, long to, long element_size, long flags))
{
    if (!state()->call.is_open)
        return;
    whet_range(first, last, entry_size,
               DATA_POINTER | (entry_size > (long)sizeof(void *) ? DATA_CONTAINER : 0));
    each_row(whet_range, first, last, entry_size, from, to, element_size, flags);
}

static void read_turns(Turns *turns, long nest)
{
    int saved_errno = errno;
    turns->is_read = true;
    state()->switches = 0;
    const char *text = getenv(CAPTURE_TURNS_VARIABLE);
    for (const char *end; text && (end = strchr(text, ';')); text = end + 1) {
        char *rest = NULL;
        state()->switches++;
        if (strtol(text, &rest, 10) != nest)
            continue;
        turns->most_calls = strtoull(rest + 1, &rest, 10);
        for (int i = 0; i < CAPTURE_MAX_CLASSES && rest + 1 + i < end; i++)
            turns->variants[i] = (char)(rest[1 + i] - 'a');
    }
    errno = saved_errno;
}

/* Each pass over the lots starts at another, so that no period of the program's favours one. */
static int lot_of(uint64_t call)
{
    uint64_t start = ((call / CAPTURE_MAX_CLASSES) * UINT64_C(0x9e3779b97f4a7c15)) >> 40;
    return (int)((call + start) % CAPTURE_MAX_CLASSES);
}

/* The variant that this call is to run; 0 is the original. */
TIMER_PROBE(whet_turn)
{
    Turns *turns = &state()->followers[nest].turns;
    if (!turns->is_read)
        read_turns(turns, nest);
    bool is_timed = turns->most_calls == 0 || turns->calls < turns->most_calls;
    int lot = lot_of(turns->calls++);
    Follower *follower = follow(nest);
    if (follower) {
        follower->tally->class_count = CAPTURE_MAX_CLASSES;
        follower->current = is_timed ? &follower->tally->classes[lot] : &turns->untimed;
        follower->current->key++;
    }
    return is_timed ? turns->variants[lot] : 0;
}

/* For Fortran, in which a function would have to be declared. */
PROBE(whet_turn_into, (long nest, long *variant))
{
    *variant = whet_turn(nest);
}

/* The run-time check of the call's variant has failed. */
PROBE(whet_fall_back, (long nest))
{
    const Follower *follower = follow(nest);
    if (follower && follower->current)
        follower->current->state++;
}

/* Many short calls would be slowed by the processor clocks. */
static bool reads_cpu_clock(const Follower *follower)
{
    const CallClass *class = follower->current;
    return class->calls < CPU_CLOCK_CALLS || class->seconds > 1e-4 * (double)class->calls;
}

TIMER_PROBE(whet_start)
{
    Follower *follower = follow(nest);
    if (!follower)
        return 0;
    if (!follower->current)
        follower->current = find_class(follower->tally, 0);
    state()->call.is_open = false;
    /* Without slots, the conditions of the footprint did not hold for this call. */
    if (is_saving(nest) && state()->call.slot_count == 0)
        state()->call.is_saving = false;
    if (is_saving(nest))
        timed_save(follower, &state()->call, save_inputs);
    follower->watch = stopwatch_start(reads_cpu_clock(follower));
    return 0;
}

TIMER_PROBE(whet_stop)
{
    Follower *follower = follow(nest);
    if (!follower)
        return 0;
    double seconds = stopwatch_read(&follower->watch);
    follower->current->calls++;
    follower->current->seconds += seconds;
    if (is_saving(nest))
        state()->call.seconds = seconds;
    if (++follower->calls == follower->stop_after)
        _exit(0);
    if ((uint64_t)follower->calls == follower->turns.most_calls &&
        ++state()->finished_switches == state()->switches)
        _exit(0);
    return 0;
}

PROBE(whet_result, (long nest, long index, long address))
{
    Call *call = &state()->call;
    if (is_saving(nest))
        memcpy(call->slots[index].value, at((uint64_t)address), (size_t)call->slots[index].size);
}

PROBE(whet_leave, (long nest))
{
    if (!is_saving(nest))
        return;
    Call *call = &state()->call;
    Follower *follower = follow(nest);
    timed_save(follower, call, save_results);
    follower->current->state = call->state == SAVE_NONE ? SAVE_DONE : call->state;
    follower->current->sample_seconds = call->seconds;
    call->is_saving = false;
}
