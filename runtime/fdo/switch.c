/* Preloaded into a program that as.sh has assembled. It switches each routine between counting and
 * not counting while it runs, by rewriting the two bytes that tell `incq x(%rip)` from
 * `nopl x(%rip)`. They never straddle a fetch block, so other threads see one or the other.
 *
 * A counter counts exactly until it reaches WHET_FDO_WARM. From then on its sites are on for the
 * share WHET_FDO_RATE of the time, all together in short bursts, or with WHET_FDO_UNIFORM each in
 * ticks of its own. What they count then is scaled up and added to the counter, which gcc's library
 * saves as usual. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define SWITCH_SIGNAL (SIGRTMAX - 4)

enum { ON = 0xff48, OFF = 0x1f0f, OPERAND_AT = 3, SITE_SIZE = 7 };

/* Nanoseconds. The kernel rounds the tick up to its own. */
enum { TICK = 1000000, SHORTEST_BURST = 100000 };

/* The program is slower in a burst than outside. One sampled site in this many stays on, to tell by
 * how much. */
enum { GAUGE_EVERY = 32 };

enum { START_OF_BURST, END_OF_BURST };

typedef struct {
    int32_t code, counter; /* each counts from its own address */
    uint64_t count;        /* where it counts once it is sampled */
} Site;

typedef struct __attribute__((packed)) {
    uint16_t opcode;
} Code;

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
static struct {
    Site **sites; /* the sampled ones first */
    size_t count, sampled;
    double rate;
    uint64_t warm, dice;
    bool is_uniform, is_in_burst;
    atomic_flag is_busy;
    timer_t tick, burst;
    double paused, paused_busy, started; /* by the clock, and by the processor's */
    double pause;                        /* before this burst */
    double gauged, expected;             /* the gauges' counts in pauses, and what bursts implied */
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

static double now(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return ((double)time.tv_sec * 1e9) + (double)time.tv_nsec;
}

static bool is_gauge(size_t index)
{
    return !state.is_uniform && state.rate > 0 && index % GAUGE_EVERY == GAUGE_EVERY - 1;
}

static void sample_warm_sites(void)
{
    for (size_t i = state.sampled; i < state.count; i++) {
        Site *site = state.sites[i];
        if (*counter_of(site) < state.warm)
            continue;
        turn(site, OFF);
        int32_t operand = (int32_t)((char *)&site->count - (code_of(site) + SITE_SIZE));
        memcpy(code_of(site) + OPERAND_AT, &operand, sizeof operand);
        if (is_gauge(state.sampled))
            turn(site, ON);
        state.sites[i] = state.sites[state.sampled];
        state.sites[state.sampled++] = site;
    }
}

static void credit(Site *site, double weight)
{
    if (site->count > 0)
        *counter_of(site) += (uint64_t)((double)site->count * weight);
    site->count = 0;
}

static void draw_sites(void)
{
    for (size_t i = 0; i < state.sampled; i++) {
        credit(state.sites[i], 1 / state.rate);
        state.dice = (state.dice * 6364136223846793005U) + 1442695040888963407U;
        turn(state.sites[i], (double)(state.dice >> 11) < state.rate * 0x1p53 ? ON : OFF);
    }
}

static void start_pause(void)
{
    state.paused_busy = now(CLOCK_PROCESS_CPUTIME_ID);
    state.paused = now(CLOCK_MONOTONIC);
    state.is_in_burst = false;
}

/* The clock overstates a pause in which the program waited, and processor time one with threads. */
static void start_burst(void)
{
    double passed = now(CLOCK_MONOTONIC) - state.paused;
    double busy = now(CLOCK_PROCESS_CPUTIME_ID) - state.paused_busy;
    state.pause = passed < busy ? passed : busy;
    long length = (long)(state.pause * state.rate / (1 - state.rate));
    if (length < SHORTEST_BURST)
        return;
    for (size_t i = 0; i < state.sampled; i++) {
        state.gauged += is_gauge(i) ? (double)state.sites[i]->count : 0;
        state.sites[i]->count = 0;
        turn(state.sites[i], ON);
    }
    state.is_in_burst = true;
    struct itimerspec once = {.it_value = {length / 1000000000, length % 1000000000}};
    timer_settime(state.burst, 0, &once, NULL);
    state.started = now(CLOCK_MONOTONIC);
}

static void end_burst(void)
{
    static const double trust = 1e5, most = 4; /* counts that a slowdown of 1 is worth; its limit */
    double scale = state.pause / (now(CLOCK_MONOTONIC) - state.started + 1);
    for (size_t i = 0; i < state.sampled; i++)
        if (is_gauge(i))
            state.expected += (double)state.sites[i]->count * scale;
        else
            turn(state.sites[i], OFF);
    double slowdown = (state.gauged + trust) / (state.expected + trust);
    slowdown = slowdown < 1 ? 1 : slowdown > most ? most : slowdown;
    for (size_t i = 0; i < state.sampled; i++)
        credit(state.sites[i], 1 + (scale * slowdown));
    start_pause();
}

static void handle(int number, siginfo_t *info, void *context)
{
    (void)number, (void)context;
    int error = errno;
    bool is_end = info->si_value.sival_int == END_OF_BURST;
    while (atomic_flag_test_and_set(&state.is_busy))
        if (!is_end)
            return;
    if (is_end) {
        end_burst();
    } else if (!state.is_in_burst) {
        sample_warm_sites();
        if (state.is_uniform)
            draw_sites();
        else
            start_burst();
    }
    atomic_flag_clear(&state.is_busy);
    errno = error;
}

/* A timer on processor time never wakes a program that waits. A fork has no timers. */
static void start_timers(void)
{
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SWITCH_SIGNAL};
    atomic_flag_clear(&state.is_busy);
    start_pause();
    state.dice = (uint64_t)state.paused;
    event.sigev_value.sival_int = END_OF_BURST;
    if (timer_create(CLOCK_MONOTONIC, &event, &state.burst) != 0)
        return;
    event.sigev_value.sival_int = START_OF_BURST;
    if (timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &state.tick) == 0)
        timer_settime(state.tick, 0, &(struct itimerspec){{0, TICK}, {0, TICK}}, NULL);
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
    Site **sites = (Site **)realloc((void *)state.sites,
                                    (state.count + (size_t)(end - site) + 1) * sizeof(Site *));
    if (!sites)
        return;
    for (state.sites = sites; site < end; site++)
        sites[state.count++] = site;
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
    struct sigaction action = {.sa_sigaction = handle, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigaction(SWITCH_SIGNAL, &action, NULL);
    pthread_atfork(NULL, NULL, start_timers);
    sample_warm_sites();
    start_timers();
}
