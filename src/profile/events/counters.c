/* The calls to perf_event_open. */
#include "profile/events/counters.h"

#include "base/files.h"
#include "profile/events/ring.h"

#include <asm/perf_regs.h>
#include <errno.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* The bit that asks for the program counter. */
#if defined(__x86_64__)
#define PROGRAM_COUNTER PERF_REG_X86_IP
#elif defined(__aarch64__)
#define PROGRAM_COUNTER PERF_REG_ARM64_PC
#elif defined(__powerpc64__)
#define PROGRAM_COUNTER PERF_REG_POWERPC_NIP
#else
#define PROGRAM_COUNTER 0
#endif

typedef struct {
    int files[MOST_EVENTS];
    int count;
    int processor;
    bool is_partial; /* this kind of core lacks one of the events */
} OpenGroup;

typedef struct {
    Ring ring;
    int file; /* the one that is mapped */
} Buffer;

struct Counters {
    Arena *arena;
    Group group;
    VECTOR(OpenGroup) open;
    Buffer *buffers; /* one a processor */
    int processors;
    GHashTable *places;
};

typedef struct {
    uint64_t count, running;
    uint64_t values[MOST_EVENTS];
} GroupReading;

int counters_processors(void)
{
    return (int)sysconf(_SC_NPROCESSORS_CONF);
}

static struct perf_event_attr attributes(const Group *group, int place, bool waits_for_exec)
{
    struct perf_event_attr attr = group->events.items[place].attr;
    attr.size = sizeof attr;
    attr.inherit = attr.exclude_hv = attr.sample_id_all = attr.use_clockid = 1;
    attr.exclude_kernel |= !group->sees_kernel;
    attr.clockid = CLOCK_MONOTONIC;
    attr.read_format = RING_READ_FORMAT;
    attr.sample_type =
        RING_SAMPLE_TYPE | (group->samples_each ? PERF_SAMPLE_PERIOD : PERF_SAMPLE_READ);
    attr.sample_regs_user = 1ULL << PROGRAM_COUNTER;
    if (place == 0) {
        attr.sample_period = group->period;
        attr.disabled = attr.context_switch = attr.task = 1;
        attr.mmap = attr.mmap2 = attr.comm = attr.comm_exec = 1;
        attr.enable_on_exec = waits_for_exec;
    } else if (group->samples_each) {
        attr.freq = 1;
        attr.sample_freq = (uint64_t)MAX(1, group->rate / 2);
    }
    return attr;
}

static void close_group(const OpenGroup *open)
{
    for (int i = open->count - 1; i >= 0; i--)
        close(open->files[i]);
}

/* On a hybrid processor the kernel takes an event for one of the performance cores, and answers
 * ENOENT on the others. A generic event can name their unit in the upper half of its code. */
static bool aim_at_efficiency_cores(struct perf_event_attr *attr)
{
    g_autofree char *unit = NULL;
    if (attr->type != PERF_TYPE_HARDWARE ||
        !g_file_get_contents("/sys/bus/event_source/devices/cpu_atom/type", &unit, NULL, NULL))
        return false;
    attr->config |= g_ascii_strtoull(unit, NULL, 10) << 32;
    return true;
}

static long open_event(const struct perf_event_attr *attr, pid_t thread, const OpenGroup *open)
{
    return syscall(SYS_perf_event_open, attr, thread, open->processor, open->files[0],
                   PERF_FLAG_FD_CLOEXEC);
}

/* An event that a kind of core lacks counts nothing there, and keeps its place in the group. */
static long open_on_any_core(struct perf_event_attr attr, pid_t thread, OpenGroup *open)
{
    long file = open_event(&attr, thread, open);
    if (file >= 0 || errno != ENOENT || open->processor < 0)
        return file;
    if (aim_at_efficiency_cores(&attr) && (file = open_event(&attr, thread, open)) >= 0)
        return file;
    open->is_partial = true;
    attr.type = PERF_TYPE_SOFTWARE;
    attr.config = PERF_COUNT_SW_DUMMY;
    return open_event(&attr, thread, open);
}

static int open_group(const Group *group, pid_t thread, int processor, bool waits_for_exec,
                      OpenGroup *open)
{
    *open = (OpenGroup){.files = {-1}, .processor = processor};
    for (int i = 0; i < group->events.count; i++) {
        long file = open_on_any_core(attributes(group, i, waits_for_exec), thread, open);
        if (file < 0) {
            int error = errno;
            close_group(open);
            return error;
        }
        open->files[open->count++] = (int)file;
    }
    return 0;
}

static GroupReading read_group(const OpenGroup *open)
{
    GroupReading reading = {0};
    return read(open->files[0], &reading, sizeof reading) > 0 ? reading : (GroupReading){0};
}

/* A group can open and yet never run, as when the watchdog holds one of the counters. Where it gets
 * its turn only at a tick, or only on some processors, that takes a moment to show. */
int counters_try(const Group *group)
{
    OpenGroup open;
    int error = open_group(group, 0, -1, false, &open);
    if (error)
        return error;
    ioctl(open.files[0], PERF_EVENT_IOC_ENABLE, 0);
    clock_t deadline = clock() + (CLOCKS_PER_SEC / 50);
    bool has_run = false;
    while (!has_run && clock() < deadline)
        has_run = read_group(&open).running > 0;
    close_group(&open);
    return has_run ? 0 : ENOSPC;
}

int counters_offer(const Event *event)
{
    Event copy = *event;
    Group group = {.events = {&copy, 1, 0}, .period = 1 << 30, .samples_each = true};
    return counters_try(&group);
}

const char *counters_explain(Arena *arena, int error)
{
    if (error == EACCES || error == EPERM) {
        const char *level = file_read(arena, "/proc/sys/kernel/perf_event_paranoid", NULL);
        return arena_printf(
            arena,
            "permission denied. kernel.perf_event_paranoid is %d: 'sysctl "
            "kernel.perf_event_paranoid=2' lets users watch their own programs, and 1 also shows "
            "their time in the kernel. Another user's process, or a container that filters "
            "perf_event_open, needs CAP_PERFMON",
            level ? (int)g_ascii_strtoll(level, NULL, 10) : 2);
    }
    if (error == ENOENT || error == EOPNOTSUPP || error == ENODEV)
        return "this machine has no such counter, as is usual in a virtual machine; "
               "'whet events --list' shows what it has";
    if (error == ENOSYS)
        return "this kernel has no perf_event_open; it needs CONFIG_PERF_EVENTS";
    if (error == EMFILE)
        return "too many open files; raise 'ulimit -n'";
    if (error == ENOBUFS)
        return "no memory can be locked for the samples; raise kernel.perf_event_mlock_kb";
    return error == ENOSPC ? "no hardware counter is free" : g_strerror(error);
}

static size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

static void unmap_buffers(Counters *counters)
{
    for (int i = 0; i < counters->processors; i++) {
        Ring *ring = &counters->buffers[i].ring;
        if (ring->control)
            munmap(ring->control, ring->size + page_size());
        ring->control = NULL;
    }
}

static void close_counters(void *object)
{
    Counters *counters = object;
    unmap_buffers(counters);
    for (int i = 0; i < counters->open.count; i++)
        close_group(&counters->open.items[i]);
    if (counters->places)
        g_hash_table_unref(counters->places);
}

Counters *counters_new(Arena *arena, const Group *group)
{
    Counters *counters = ARENA_NEW(arena, Counters);
    *counters = (Counters){.arena = arena, .group = *group, .processors = counters_processors()};
    counters->buffers = ARENA_ARRAY(arena, Buffer, counters->processors);
    if (group->samples_each)
        counters->places = g_hash_table_new(g_int64_hash, g_int64_equal);
    return arena_defer(arena, counters, close_counters);
}

static bool map_buffer(Counters *counters, const OpenGroup *open, size_t pages)
{
    const int file = open->files[0];
    uint8_t *memory =
        mmap(NULL, (pages + 1) * page_size(), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (memory == MAP_FAILED)
        return false;
    counters->buffers[open->processor] =
        (Buffer){{(void *)memory, memory + page_size(), pages * page_size(), open->processor,
                  counters->places},
                 file};
    return true;
}

/* All processors draw on the user's one allowance of locked memory, so they get the largest size
 * that every one of them can have. */
static bool map_buffers(Counters *counters)
{
    for (size_t pages = (size_t)counters->group.pages; pages > 0; pages /= 2) {
        int mapped = 0;
        while (mapped < counters->open.count &&
               map_buffer(counters, &counters->open.items[mapped], pages))
            mapped++;
        if (mapped == counters->open.count)
            return true;
        unmap_buffers(counters);
    }
    return false;
}

static int connect_event(Counters *counters, int processor, int file, int place)
{
    if (counters->places) {
        uint64_t *id = ARENA_NEW(counters->arena, uint64_t);
        if (ioctl(file, PERF_EVENT_IOC_ID, id) != 0)
            return errno;
        g_hash_table_insert(counters->places, id,
                            arena_copy(counters->arena, &place, sizeof place));
    } else if (place > 0) {
        return 0;
    }
    const Buffer *buffer = &counters->buffers[processor];
    /* A processor that came online after the first thread was watched has no buffer. */
    if (!buffer->ring.control || buffer->file == file)
        return 0;
    return ioctl(file, PERF_EVENT_IOC_SET_OUTPUT, buffer->file) == 0 ? 0 : errno;
}

int counters_watch(Counters *counters, pid_t thread, bool waits_for_exec)
{
    int before = counters->open.count;
    for (int processor = 0; processor < counters->processors; processor++) {
        OpenGroup open;
        int error = open_group(&counters->group, thread, processor, waits_for_exec, &open);
        if (error == ENODEV) /* it is offline */
            continue;
        if (error) {
            while (counters->open.count > before)
                close_group(&counters->open.items[--counters->open.count]);
            return error;
        }
        VECTOR_PUSH(counters->arena, &counters->open, open);
    }
    if (counters->open.count == before)
        return ENODEV;
    if (before == 0 && !map_buffers(counters))
        return ENOBUFS;
    for (const OpenGroup *open = counters->open.items + before;
         open < counters->open.items + counters->open.count; open++) {
        for (int i = 0; i < open->count; i++) {
            const int error = connect_event(counters, open->processor, open->files[i], i);
            if (error)
                return error;
        }
        if (!waits_for_exec)
            ioctl(open->files[0], PERF_EVENT_IOC_ENABLE, 0);
    }
    return 0;
}

bool counters_are_partial(const Counters *counters)
{
    for (int i = 0; i < counters->open.count; i++)
        if (counters->open.items[i].is_partial)
            return true;
    return false;
}

void counters_drain(Counters *counters, GArray *records)
{
    for (int i = 0; i < counters->processors; i++)
        if (counters->buffers[i].ring.control)
            ring_drain(&counters->buffers[i].ring, records);
}

uint64_t counters_stop(Counters *counters, uint64_t *totals)
{
    uint64_t running = 0;
    for (int i = 0; i < counters->open.count; i++) {
        const OpenGroup *open = &counters->open.items[i];
        ioctl(open->files[0], PERF_EVENT_IOC_DISABLE, 0);
        GroupReading reading = read_group(open);
        running += reading.running;
        for (int place = 0; place < open->count; place++)
            totals[place] += reading.values[place];
    }
    return running;
}
