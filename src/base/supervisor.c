/* The supervisor. It runs in a fork that never calls exec, so it does not allocate. */
#include "base/supervisor.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

/* Time for compilers and mpirun to remove their temporary files. */
static const double GRACE_SECONDS = 0.25;

static double now(void)
{
    return (double)g_get_monotonic_time() * 1e-6;
}

static int start(const SupervisorOrder *order, pid_t *child)
{
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETSIGDEF);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    return posix_spawnp(child, order->arguments[0], order->actions, &attributes, order->arguments,
                        order->environment);
}

/* Leaves the child a zombie, so that no other process can be given its group's number. */
static bool has_ended(pid_t child, SupervisorReport *report)
{
    siginfo_t info = {0};
    if (waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || !info.si_pid)
        return false;
    report->end = info.si_code == CLD_EXITED ? PROCESS_EXITED : PROCESS_KILLED;
    report->status = info.si_status;
    return true;
}

/* Waits for the child's end, the deadline or the closing of the socket to whet, which may be -1. */
static SupervisorReport await(pid_t child, int signals, int channel, double deadline)
{
    SupervisorReport report = {0};
    while (!has_ended(child, &report)) {
        double left = deadline - now();
        if (left <= 0)
            return (SupervisorReport){.end = PROCESS_TIMED_OUT};
        struct pollfd watched[] = {{signals, POLLIN, 0}, {channel, POLLIN, 0}};
        poll(watched, 2, (int)ceil(fmin(left, 60) * 1000));
        if (watched[1].revents)
            return (SupervisorReport){.end = PROCESS_INTERRUPTED};
        struct signalfd_siginfo signal;
        while (read(signals, &signal, sizeof signal) > 0)
            continue;
    }
    return report;
}

/* Orphans come to the supervisor, also those that left the child's group. Returns how many. */
static int kill_children(int children)
{
    char list[4096] = "";
    ssize_t size = pread(children, list, sizeof list - 1, 0);
    int count = 0;
    char *end = list;
    while (size > 0) {
        long child = strtol(end, &end, 10);
        if (child <= 0 || *end != ' ')
            break;
        count += kill((pid_t)child, SIGKILL) == 0;
    }
    return count;
}

static void end_descendants(pid_t child, int children)
{
    kill(-child, SIGKILL);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    while (kill_children(children) > 0)
        wait(NULL);
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + ((double)time.tv_usec * 1e-6);
}

static ProcessUsage children_usage(void)
{
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (ProcessUsage){.user_seconds = seconds_of(usage.ru_utime),
                          .kernel_seconds = seconds_of(usage.ru_stime),
                          .faulted_bytes = (double)usage.ru_minflt * getpagesize(),
                          .peak_bytes = (double)usage.ru_maxrss * 1024};
}

static void close_others(int first, int second, int third)
{
    const int last = MAX(first, MAX(second, third));
    for (int file = 0; file < last; file++)
        if (file != first && file != second && file != third)
            close(file);
    close_range((unsigned)last + 1, ~0U, 0);
}

/* The list of children is opened ahead: once whet is gone, a watched open would fail. */
static SupervisorReport keep(const SupervisorOrder *order, int signals)
{
    pid_t child;
    const int children = open("/proc/thread-self/children", O_RDONLY | O_CLOEXEC);
    int error = order->confinement ? confine_enter(order->confinement, order->watch) : 0;
    double began = now();
    if (error || (error = start(order, &child)))
        return (SupervisorReport){.end = PROCESS_NOT_STARTED, .status = error};
    /* Supervisors that were started side by side must not hold each other's sockets open. */
    close_others(signals, order->channel, children);
    SupervisorReport report = await(child, signals, order->channel,
                                    order->timeout > 0 ? began + order->timeout : INFINITY);
    report.seconds = now() - began;
    if (report.end == PROCESS_TIMED_OUT || report.end == PROCESS_INTERRUPTED) {
        kill(-child, SIGTERM);
        await(child, signals, -1, now() + GRACE_SECONDS);
    }
    end_descendants(child, children);
    report.usage = children_usage();
    return report;
}

noreturn void supervisor_run(const SupervisorOrder *order)
{
    sigset_t all, child_ended;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    signal(SIGCHLD, SIG_DFL);
    setpgid(0, 0);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    SupervisorReport report = keep(order, signalfd(-1, &child_ended, SFD_CLOEXEC | SFD_NONBLOCK));
    _exit(write(order->channel, &report, sizeof report) == sizeof report ? 0 : 1);
}
