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

static int open_group(const Group *group, pid_t thread, int processor, bool waits_for_exec,
                      OpenGroup *open)
{
    *open = (OpenGroup){.files = {-1}};
    for (int i = 0; i < group->events.count; i++) {
        struct perf_event_attr attr = attributes(group, i, waits_for_exec);
        long file = syscall(SYS_perf_event_open, &attr, thread, processor, open->files[0],
                            PERF_FLAG_FD_CLOEXEC);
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

static void close_counters(void *object)
{
    Counters *counters = object;
    for (int i = 0; i < counters->processors; i++) {
        const Ring *ring = &counters->buffers[i].ring;
        if (ring->control)
            munmap(ring->control, ring->size + page_size());
    }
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

/* Takes a smaller buffer if the user's allowance of locked memory is running out. */
static int map_buffer(Counters *counters, int processor, int file)
{
    for (size_t pages = (size_t)counters->group.pages; pages > 0; pages /= 2) {
        uint8_t *memory =
            mmap(NULL, (pages + 1) * page_size(), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        if (memory == MAP_FAILED)
            continue;
        counters->buffers[processor] = (Buffer){{(void *)memory, memory + page_size(),
                                                 pages * page_size(), processor, counters->places},
                                                file};
        return 0;
    }
    return ENOBUFS;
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
    if (!buffer->ring.control)
        return map_buffer(counters, processor, file);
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
        if (error)
            return error;
        VECTOR_PUSH(counters->arena, &counters->open, open);
        for (int i = 0; i < open.count; i++)
            if ((error = connect_event(counters, processor, open.files[i], i)))
                return error;
        if (!waits_for_exec)
            ioctl(open.files[0], PERF_EVENT_IOC_ENABLE, 0);
    }
    return counters->open.count > before ? 0 : ENODEV;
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
