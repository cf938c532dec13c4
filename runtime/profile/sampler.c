/* Preloaded into the program and all that it starts. A timer on each thread's processor time
 * interrupts it to record the call stack. This needs no counters and no privilege, and a thread
 * that waits is never woken. sampler_format.h describes what it writes. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "sampler_format.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

/* The handler and the kernel's return trampoline lie above the interrupted code. */
enum { OWN_FRAMES = 2, PERIOD_NANOSECONDS = 1000000 };

#define SAMPLE_SIGNAL (SIGRTMAX - 3)

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables)
static char stacks_path[PATH_MAX], maps_path[PATH_MAX];
static atomic_uint samples;
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

static void copy_maps(void)
{
    char bytes[1024];
    int from = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    int to = open(maps_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    for (ssize_t size; (size = read(from, bytes, sizeof bytes)) > 0;)
        if (write(to, bytes, (size_t)size) != size)
            break;
    close(from);
    close(to);
}

static void record_state(const ucontext_t *context, StackRecord *record)
{
#if defined(__x86_64__)
    static const int order[] = {REG_RSP, REG_RBP, REG_RSI, REG_RDI, REG_RAX, REG_RBX,
                                REG_RCX, REG_RDX, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                REG_R12, REG_R13, REG_R14, REG_R15};
    for (size_t i = 0; i < sizeof order / sizeof *order; i++)
        record->registers[i] = (uint64_t)context->uc_mcontext.gregs[order[i]];
#elif defined(__aarch64__)
    memcpy(record->registers, context->uc_mcontext.regs, sizeof record->registers);
#else
    (void)context;
#endif
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    record->thread = (uint64_t)syscall(SYS_gettid);
    record->kernel_microseconds =
        ((uint64_t)usage.ru_stime.tv_sec * 1000000) + (uint64_t)usage.ru_stime.tv_usec;
    record->faults = (uint64_t)(usage.ru_minflt + usage.ru_majflt);
}

/* The file is opened each time, as the program may close descriptors that it does not know. */
static void take_sample(int number, siginfo_t *info, void *context)
{
    (void)number;
    int error = errno;
    void *frames[OWN_FRAMES + STACK_DEPTH];
    int count = backtrace(frames, OWN_FRAMES + STACK_DEPTH);
    StackRecord record = {.weight = 1 + (uint64_t)info->si_overrun};
    record_state(context, &record);
    /* A return address points after its call, perhaps into the next line. */
    for (int i = OWN_FRAMES; i < count; i++)
        record.addresses[i - OWN_FRAMES] = (uintptr_t)frames[i] - (i > OWN_FRAMES);
    int file = open(stacks_path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    unsigned taken = write(file, &record, sizeof record) > 0 ? ++samples : 0;
    close(file);
    /* Libraries come late, and a process may end without running its destructors. */
    if (taken > 0 && (taken & (taken - 1)) == 0)
        copy_maps();
    errno = error;
}

static int start_timer(timer_t *timer)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SAMPLE_SIGNAL};
    event._sigev_un._tid = (pid_t)syscall(SYS_gettid);
    struct itimerspec period = {{0, PERIOD_NANOSECONDS}, {0, PERIOD_NANOSECONDS}};
    if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, timer) != 0)
        return -1;
    return timer_settime(*timer, 0, &period, NULL);
}

/* A fork has no timers, and needs files of its own. */
static void start_process(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const char *folder = getenv("WHET_SAMPLES");
    if (!folder)
        return;
    snprintf(stacks_path, PATH_MAX, "%s/%d-%ld.stacks", folder, getpid(), now.tv_nsec);
    snprintf(maps_path, PATH_MAX, "%s/%d-%ld.maps", folder, getpid(), now.tv_nsec);
    samples = 0;
    timer_t timer;
    start_timer(&timer);
}

__attribute__((constructor)) static void begin(void)
{
    if (!getenv("WHET_SAMPLES"))
        return;
    /* The first call loads the unwinder, which a signal handler must not do. */
    void *frame;
    backtrace(&frame, 1);
    struct sigaction action = {.sa_sigaction = take_sample, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigaction(SAMPLE_SIGNAL, &action, NULL);
    pthread_atfork(NULL, NULL, start_process);
    start_process();
}

__attribute__((destructor)) static void end(void)
{
    if (samples > 0)
        copy_maps();
}

typedef struct {
    void *(*routine)(void *);
    void *argument;
} Start;

static void stop_timer(void *timer)
{
    if (timer)
        timer_delete(*(timer_t *)timer);
}

static void *run_thread(void *given)
{
    Start start = *(Start *)given;
    free(given);
    timer_t timer;
    void *result = NULL;
    void *volatile started = stacks_path[0] && start_timer(&timer) == 0 ? (void *)&timer : NULL;
    pthread_cleanup_push(stop_timer, started);
    result = start.routine(start.argument);
    pthread_cleanup_pop(1);
    return result;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*routine)(void *),
                   void *argument)
{
    int (*create)(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
    void *next = dlsym(RTLD_NEXT, "pthread_create");
    memcpy((void *)&create, (const void *)&next, sizeof create);
    Start *start = malloc(sizeof *start);
    if (!start)
        return EAGAIN;
    *start = (Start){routine, argument};
    int error = create(thread, attributes, run_thread, start);
    if (error)
        free(start);
    return error;
}
