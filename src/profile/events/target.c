/* Starting a command under the counters, and attaching them to a running process. */
#include "profile/events/target.h"

#include "base/files.h"
#include "profile/events/ring.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Threads times processors times events can pass the usual limit. */
static void allow_many_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

static void add_record(GArray *records, RecordKind kind, pid_t pid, pid_t thread)
{
    RingRecord record = {.kind = kind, .pid = (uint32_t)pid, .tid = (uint32_t)thread};
    g_array_append_val(records, record);
}

static bool redirect(int stream, const char *path, int flags)
{
    const int file = open(path, flags | O_CLOEXEC, 0600);
    return file >= 0 && dup2(file, stream) >= 0;
}

static bool settle(const Command *command, const FileWatch *watch)
{
    for (int i = 0; i < command->environment.count; i++)
        putenv(g_strdup(command->environment.items[i]));
    if (command->output_file &&
        !(redirect(STDERR_FILENO, command->output_file, O_WRONLY | O_CREAT | O_TRUNC) &&
          redirect(STDIN_FILENO, "/dev/null", O_RDONLY)))
        return false;
    dup2(STDERR_FILENO, STDOUT_FILENO);
    if (command->confinement && (errno = confine_enter(command->confinement, watch)))
        return false;
    return !command->directory || chdir(command->directory) == 0;
}

/* Reports to whet that it is ready, by an errno of 0, and waits for the reply that the counters are
 * open. If exec fails, errno goes back too. */
static _Noreturn void become(char **arguments, const Command *command, const FileWatch *watch,
                             int line)
{
    char word = 0;
    int error = settle(command, watch) ? 0 : errno;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    send(line, &error, sizeof error, MSG_NOSIGNAL);
    if (!error && read(line, &word, 1) == 1) {
        execvp(arguments[0], arguments);
        error = errno;
        send(line, &error, sizeof error, MSG_NOSIGNAL);
    }
    _exit(127);
}

static void mark_start(Target *target)
{
    target->start = (uint64_t)g_get_monotonic_time() * 1000;
    target->wall_start = (double)g_get_real_time() / 1e6;
}

static Command command_of(Arena *arena, const RecordOrder *order, const char *marks_path)
{
    Command command = {.environment = order->environment, .output_file = order->log};
    command.environment.capacity = 0;
    VECTOR_PUSH(arena, &command.environment, arena_printf(arena, "WHET_MARKS=%s", marks_path));
    if (order->sandbox)
        sandbox_confine(arena, order->sandbox, &command);
    return command;
}

const char *target_start(Arena *arena, Target *target, const RecordOrder *order,
                         const char *marks_path, Counters *counters, GArray *records)
{
    const Command command = command_of(arena, order, marks_path);
    char **arguments = ARENA_ARRAY(arena, char *, order->command.count + 1);
    memcpy((void *)arguments, (const void *)order->command.items,
           sizeof(char *) * (size_t)order->command.count);
    int line[2];
    *target = (Target){.is_ours = true};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, line) != 0)
        return arena_printf(arena, "cannot start %s: %s", arguments[0], g_strerror(errno));
    if (command.confinement)
        target->watch = file_watch_start(arena, &command.confinement->judge);
    target->pid = fork();
    if (target->pid == 0) {
        close(line[0]);
        become(arguments, &command, target->watch, line[1]);
    }
    int error = target->pid < 0 ? errno : 0;
    close(line[1]);
    if (!error && read(line[0], &error, sizeof error) != sizeof error)
        error = ECHILD;
    const char *problem = NULL;
    allow_many_files();
    mark_start(target);
    if (!error && (error = counters_watch(counters, target->pid, true)))
        problem = arena_printf(arena, "cannot count events: %s", counters_explain(arena, error));
    else if (error || (send(line[0], "", 1, MSG_NOSIGNAL) == 1 &&
                       read(line[0], &error, sizeof error) == sizeof error))
        problem = arena_printf(arena, "cannot start %s: %s", arguments[0], g_strerror(error));
    close(line[0]);
    if (problem && target->pid > 0)
        waitpid(target->pid, NULL, 0);
    if (problem)
        file_watch_stop(target->watch);
    add_record(records, RECORD_FORK, target->pid, target->pid);
    return problem;
}

static void add_mappings(Arena *arena, pid_t pid, GArray *records)
{
    const Mappings mappings =
        mappings_read(arena, arena_printf(arena, "/proc/%d/maps", pid), MAPPING_CODE);
    for (int i = 0; i < mappings.count; i++) {
        RingRecord record = {.kind = RECORD_MAP, .pid = (uint32_t)pid, .map = mappings.items[i]};
        record.map.path = g_strdup(record.map.path);
        g_array_append_val(records, record);
    }
}

/* The letter that ps shows, or X if there is no such thread. */
static char state_of(pid_t thread)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/stat", thread);
    g_autofree char *text = NULL;
    const char *name_end = g_file_get_contents(path, &text, NULL, NULL) ? strrchr(text, ')') : NULL;
    return name_end ? name_end[2] : 'X';
}

/* Children are listed before their parent is attached to, since later ones inherit its counters. */
static int attach_tree(Arena *arena, pid_t pid, Counters *counters, GArray *records)
{
    StringList threads = folder_list(arena, arena_printf(arena, "/proc/%d/task", pid));
    int outcome = ESRCH;
    for (int i = 0; i < threads.count; i++) {
        pid_t thread = (pid_t)g_ascii_strtoll(threads.items[i], NULL, 10);
        const char *children =
            file_read(arena, arena_printf(arena, "/proc/%d/task/%d/children", pid, thread), NULL);
        int error = counters_watch(counters, thread, false);
        if (error == ESRCH)
            continue;
        if (error)
            return error;
        outcome = 0;
        add_record(records, RECORD_FORK, pid, thread);
        if (state_of(thread) != 'R')
            add_record(records, RECORD_ASLEEP, pid, thread);
        g_auto(GStrv) words = g_strsplit(children ? children : "", " ", -1);
        for (char **word = words; *word; word++) {
            pid_t child = (pid_t)g_ascii_strtoll(*word, NULL, 10);
            if (child > 0 && child != getpid() &&
                attach_tree(arena, child, counters, records) == EMFILE)
                return EMFILE;
        }
    }
    add_mappings(arena, pid, records);
    return outcome;
}

const char *target_attach(Arena *arena, Target *target, pid_t pid, Counters *counters,
                          GArray *records)
{
    *target = (Target){.pid = pid};
    mark_start(target);
    allow_many_files();
    int error = attach_tree(arena, pid, counters, records);
    return error ? arena_printf(arena, "cannot attach to process %d: %s", pid,
                                counters_explain(arena, error))
                 : NULL;
}

bool target_has_ended(Target *target)
{
    int status = 0;
    if (!target->is_ours) {
        target->has_ended = strchr("ZX", state_of(target->pid)) != NULL;
    } else if (!target->has_ended && waitpid(target->pid, &status, WNOHANG) != 0) {
        target->has_ended = true;
        target->result.end = WIFSIGNALED(status) ? PROCESS_KILLED : PROCESS_EXITED;
        target->result.status = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    }
    return target->has_ended;
}

void target_stop(Target *target)
{
    enum { STEP_MICROSECONDS = 10000, GRACE_STEPS = 200 };
    for (int step = 0; target->is_ours && !target_has_ended(target); step++) {
        if (step % GRACE_STEPS == 0)
            kill(target->pid, step == 0 ? SIGTERM : SIGKILL);
        g_usleep(STEP_MICROSECONDS);
    }
    file_watch_stop(target->watch);
}

const char *target_describe(Arena *arena, pid_t pid)
{
    size_t size = 0;
    const char *words = file_read(arena, arena_printf(arena, "/proc/%d/cmdline", pid), &size);
    Command command = {0};
    for (size_t at = 0; words && at < size; at += strlen(words + at) + 1)
        VECTOR_PUSH(arena, &command.arguments, words + at);
    return process_describe(arena, &command);
}
