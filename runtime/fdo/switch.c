/* Preloaded into a program that as.sh has assembled. It switches each routine between counting and
 * not counting while it runs, by rewriting the two bytes that tell `incq x(%rip)` from
 * `nopl x(%rip)`. They never straddle a fetch block, so other threads see one or the other.
 *
 * A counter counts exactly until it reaches WHET_FDO_WARM. From then on its sites are on for the
 * share WHET_FDO_RATE of the time, all together in short bursts, or with WHET_FDO_UNIFORM each in
 * ticks of its own. What they count then is scaled up and added to the counter, which gcc's library
 * saves as usual.
 *
 * A thread does the switching, since a signal would end the program's waits early. The C library
 * does not know of it, or it would start to lock, and take branches that the real program does not.
 * So the thread has no storage of its own there, and may call nothing that needs any. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <link.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { ON = 0xff48, OFF = 0x1f0f, OPERAND_AT = 3, SITE_SIZE = 7 };

/* Nanoseconds. Each switch empties the processor's caches of code, so they are not made often. */
enum { TICK = 2000000, BURST = 300000 };

/* The program is slower in a burst than outside. One sampled site in this many stays on, to tell by
 * how much. */
enum { GAUGE_EVERY = 32 };

enum { STACK_SIZE = 1 << 16 };

typedef struct {
    int32_t code, counter;   /* each counts from its own address */
    volatile uint64_t count; /* where it counts once it is sampled; only the program writes it */
} Site;

typedef struct {
    Site *site;
    uint64_t taken;  /* of its count */
    double in_burst; /* its count in the last one */
} Switch;

typedef struct __attribute__((packed)) {
    uint16_t opcode;
} Code;

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
static struct {
    Switch *switches; /* the sampled ones first */
    size_t count, sampled;
    double rate;
    uint64_t warm, dice;
    bool is_uniform;
    double gauged, expected; /* the gauges' counts in pauses, and what bursts implied */
    _Alignas(64) char stack[STACK_SIZE];
} state;

static char *code_of(Site *site)
{
    return (char *)&site->code + site->code;
}

static uint64_t *counter_of(Site *site)
{
    return (uint64_t *)((char *)&site->counter + site->counter);
}

static void turn(Site *site, uint16_t opcode)
{
    volatile Code *code = (Code *)code_of(site);
    if (code->opcode != opcode)
        code->opcode = opcode;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return ((double)time.tv_sec * 1e9) + (double)time.tv_nsec;
}

static void pause_for(double nanoseconds)
{
    const long whole = (long)nanoseconds;
    const struct timespec time = {whole / 1000000000, whole % 1000000000};
    syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, &time, NULL);
}

/* From 0 to 1. */
static double draw(void)
{
    state.dice = (state.dice * 6364136223846793005U) + 1442695040888963407U;
    return (double)(state.dice >> 11) * 0x1p-53;
}

static bool is_gauge(size_t index)
{
    return !state.is_uniform && state.rate > 0 && index % GAUGE_EVERY == GAUGE_EVERY - 1;
}

static void sample_warm_sites(void)
{
    for (size_t i = state.sampled; i < state.count; i++) {
        Site *site = state.switches[i].site;
        if (*counter_of(site) < state.warm)
            continue;
        turn(site, OFF);
        int32_t operand = (int32_t)((char *)&site->count - (code_of(site) + SITE_SIZE));
        memcpy(code_of(site) + OPERAND_AT, &operand, sizeof operand);
        state.switches[i] = state.switches[state.sampled];
        state.switches[state.sampled++] = (Switch){.site = site};
    }
}

/* What a site has counted since the last call. */
static double take(size_t index)
{
    Switch *own = &state.switches[index];
    const uint64_t before = own->taken;
    own->taken = own->site->count;
    return (double)(own->taken - before);
}

static void credit(size_t index, double count)
{
    if (count > 0)
        *counter_of(state.switches[index].site) += (uint64_t)count;
}

static void draw_sites(void)
{
    for (size_t i = 0; i < state.sampled; i++) {
        credit(i, take(i) / state.rate);
        turn(state.switches[i].site, draw() < state.rate ? ON : OFF);
    }
}

/* Sites go off in the order in which they came on, so each is on equally long. Time in which the
 * program waits needs no care: bursts fall into it as often as its share says. */
static void burst(double paused)
{
    static const double trust = 1e5, most = 4; /* counts that a slowdown of 1 is worth; its limit */
    const double start = now();
    for (size_t i = 0; i < state.sampled; i++) {
        if (is_gauge(i))
            state.gauged += take(i);
        turn(state.switches[i].site, ON);
    }
    pause_for(BURST);
    const double scale = (start - paused) / (now() - start + 1);
    for (size_t i = 0; i < state.sampled; i++)
        if (is_gauge(i))
            state.switches[i].in_burst = take(i);
        else
            turn(state.switches[i].site, OFF);
    for (size_t i = 0; i < state.sampled; i++) {
        if (is_gauge(i))
            state.expected += state.switches[i].in_burst * scale;
        else
            state.switches[i].in_burst = take(i);
    }
    double slowdown = (state.gauged + trust) / (state.expected + trust);
    slowdown = slowdown < 1 / most ? 1 / most : slowdown > most ? most : slowdown;
    for (size_t i = 0; i < state.sampled; i++)
        credit(i, state.switches[i].in_burst * (1 + (scale * slowdown)));
}

/* Pauses vary in length, so that bursts cannot keep step with the program. */
static int run_switches(void *unused)
{
    (void)unused;
    const double usual = state.rate > 0 ? BURST * (1 - state.rate) / state.rate : 0;
    for (;;) {
        const double paused = now();
        double left = state.is_uniform || state.rate == 0 ? TICK : usual * (0.5 + draw());
        while (left > 0) {
            const double step = left < TICK || state.sampled == state.count ? left : TICK;
            pause_for(step);
            sample_warm_sites();
            left -= step;
        }
        if (state.is_uniform)
            draw_sites();
        else if (state.rate > 0)
            burst(paused);
    }
    return 0;
}

/* A fork needs a thread of its own. It blocks every signal, also the C library's own. */
static void start_thread(void)
{
    const int shared =
        CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM;
    const uint64_t all = UINT64_MAX;
    uint64_t before = 0;
    state.dice = (uint64_t)now();
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all, &before, sizeof all);
    clone(run_switches, state.stack + STACK_SIZE, shared, NULL);
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &before, NULL, sizeof before);
}

static char *address_of(const struct dl_phdr_info *module, const ElfW(Phdr) * segment)
{
    return (char *)(module->dlpi_addr + segment->p_vaddr); // NOLINT(performance-no-int-to-ptr)
}

/* Where the system forbids it, the module's counters stay exact. */
static bool unprotect(const struct dl_phdr_info *module)
{
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        char *start = address_of(module, segment);
        size_t before = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X) &&
            mprotect(start - before, before + segment->p_memsz,
                     PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
            return false;
    }
    return true;
}

static void add_sites(int32_t *bounds)
{
    Site *site = (Site *)((char *)&bounds[0] + bounds[0]);
    Site *end = (Site *)((char *)&bounds[1] + bounds[1]);
    Switch *switches =
        realloc(state.switches, (state.count + (size_t)(end - site) + 1) * sizeof(Switch));
    if (!switches)
        return;
    for (state.switches = switches; site < end; site++)
        switches[state.count++] = (Switch){.site = site};
}

static int add_module(struct dl_phdr_info *module, size_t size, void *unused)
{
    (void)size, (void)unused;
    static const struct {
        ElfW(Nhdr) header;
        char name[8];
    } note = {{5, 8, 1}, "whet"};
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        char *found = segment->p_type == PT_NOTE ? memmem(address_of(module, segment),
                                                          segment->p_memsz, &note, sizeof note)
                                                 : NULL;
        if (found && unprotect(module))
            add_sites((int32_t *)(found + sizeof note));
    }
    return 0;
}

__attribute__((constructor)) static void begin(void)
{
    const char *rate = getenv("WHET_FDO_RATE"), *warm = getenv("WHET_FDO_WARM");
    if (!rate || !warm)
        return;
    state.rate = strtod(rate, NULL);
    state.warm = strtoull(warm, NULL, 10);
    state.is_uniform = getenv("WHET_FDO_UNIFORM") != NULL;
    dl_iterate_phdr(add_module, NULL);
    if (state.count == 0 || state.rate >= 1)
        return;
    pthread_atfork(NULL, NULL, start_thread);
    sample_warm_sites();
    start_thread();
}
