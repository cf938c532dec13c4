/* Child processes: starting a supervisor, and collecting what the child prints. */
#include "base/process.h"

#include "base/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { PIPE_BYTES = 1 << 20, CHUNK_BYTES = 1 << 16, LOG_LINES = 30, LOG_BYTES = 6000 };

/* When the interrupt came, in seconds, and which signal hung up; else 0. A signal handler has
 * nowhere else to write. */
// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
static volatile sig_atomic_t interrupted_at, hung_up_by;

static void on_hangup(int number)
{
    hung_up_by = number;
}

static void on_interrupt(int number)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    sig_atomic_t second = (sig_atomic_t)now.tv_sec + 1;
    if (!interrupted_at) {
        interrupted_at = second;
    } else if (second - interrupted_at > 1) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

void process_catch_interrupts(void)
{
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    static const int hangups[] = {SIGHUP, SIGPIPE};
    action.sa_handler = on_hangup;
    for (size_t i = 0; i < G_N_ELEMENTS(hangups); i++) {
        struct sigaction before;
        if (sigaction(hangups[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(hangups[i], &action, NULL);
    }
}

void process_obey_hangup(void)
{
    if (!hung_up_by)
        return;
    signal(hung_up_by, SIG_DFL);
    raise(hung_up_by);
}

bool process_is_interrupted(void)
{
    return interrupted_at != 0 || hung_up_by != 0;
}

void process_clear_interrupt(void)
{
    interrupted_at = 0;
}

/* One of the child's streams. */
typedef struct {
    int ends[2];
    GString *text;
    GChecksum *dropped; /* of what was cut from the middle of text */
} Capture;

static void drop_middle(Capture *capture)
{
    size_t excess = capture->text->len - PROCESS_KEPT_START - PROCESS_KEPT_END;
    if (!capture->dropped)
        capture->dropped = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(capture->dropped, (const guchar *)capture->text->str + PROCESS_KEPT_START,
                      (gssize)excess);
    g_string_erase(capture->text, PROCESS_KEPT_START, (gssize)excess);
}

/* Returns how many bytes came. */
static size_t capture_read(Capture *capture)
{
    char chunk[CHUNK_BYTES];
    ssize_t size = read(capture->ends[0], chunk, sizeof chunk);
    if (size <= 0)
        return 0;
    g_string_append_len(capture->text, chunk, size);
    if (capture->text->len > PROCESS_KEPT_START + (4 * PROCESS_KEPT_END))
        drop_middle(capture);
    return (size_t)size;
}

static void capture_open(Arena *arena, Capture *capture)
{
    *capture = (Capture){.ends = {-1, -1}, .text = arena_string(arena)};
    if (pipe2(capture->ends, O_CLOEXEC) != 0)
        return;
    fcntl(capture->ends[0], F_SETFL, O_NONBLOCK);
    fcntl(capture->ends[0], F_SETPIPE_SZ, PIPE_BYTES);
}

static void capture_close(Capture *capture)
{
    while (capture_read(capture) > 0)
        continue;
    close(capture->ends[0]);
    close(capture->ends[1]);
    if (capture->text->len > PROCESS_KEPT_START + PROCESS_KEPT_END)
        drop_middle(capture);
    if (!capture->dropped)
        return;
    g_autofree char *gap = g_strdup_printf("\n[more output, with checksum x%s]\n",
                                           g_checksum_get_string(capture->dropped));
    g_string_insert(capture->text, PROCESS_KEPT_START, gap);
    g_checksum_free(capture->dropped);
}

static void redirect(posix_spawn_file_actions_t *actions, int stream, const char *file, int pipe)
{
    if (file)
        posix_spawn_file_actions_addopen(actions, stream, file, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    else
        posix_spawn_file_actions_adddup2(actions, pipe, stream);
}

/* Files are opened before the change of directory, so their paths are relative to ours. */
static void plan_streams(posix_spawn_file_actions_t *actions, const Command *command,
                         const Capture captures[2])
{
    posix_spawn_file_actions_init(actions);
    posix_spawn_file_actions_addopen(actions, STDIN_FILENO,
                                     command->input ? command->input : "/dev/null", O_RDONLY, 0);
    redirect(actions, STDOUT_FILENO, command->output_file, captures[0].ends[1]);
    redirect(actions, STDERR_FILENO, command->errors_file,
             command->merges_errors ? STDOUT_FILENO : captures[1].ends[1]);
    if (command->directory)
        posix_spawn_file_actions_addchdir_np(actions, command->directory);
}

static char **child_environment(const Command *command)
{
    char **environment = g_get_environ();
    if (command->directory) {
        g_autofree char *directory = g_canonicalize_filename(command->directory, NULL);
        environment = g_environ_setenv(environment, "PWD", directory, TRUE);
    }
    for (int i = 0; i < command->environment.count; i++) {
        g_auto(GStrv) parts = g_strsplit(command->environment.items[i], "=", 2);
        environment = g_environ_setenv(environment, parts[0], parts[1] ? parts[1] : "", TRUE);
    }
    return environment;
}

static pid_t start_supervisor(const Command *command, const Capture captures[2], const int line[2],
                              const FileWatch *watch)
{
    g_autofree char **arguments = g_new0(char *, command->arguments.count + 1);
    memcpy((void *)arguments, (const void *)command->arguments.items,
           sizeof(char *) * (size_t)command->arguments.count);
    g_auto(GStrv) environment = child_environment(command);
    posix_spawn_file_actions_t actions;
    plan_streams(&actions, command, captures);
    pid_t supervisor = fork();
    if (supervisor == 0) {
        close(line[0]);
        supervisor_run(&(SupervisorOrder){arguments, environment, &actions, command->confinement,
                                          watch, command->timeout, line[1]});
    }
    posix_spawn_file_actions_destroy(&actions);
    return supervisor;
}

/* Collects output until the supervisor reports. Waking for each small write would slow a program
 * that is being timed, so the pipes are left to fill for a moment after a short read. */
static SupervisorReport follow(const Command *command, Capture captures[2], int line)
{
    for (;;) {
        if (process_is_interrupted() && !command->ignores_interrupt)
            shutdown(line, SHUT_WR);
        struct pollfd watched[] = {
            {line, POLLIN, 0}, {captures[0].ends[0], POLLIN, 0}, {captures[1].ends[0], POLLIN, 0}};
        poll(watched, 3, 200);
        if (watched[0].revents)
            break;
        if (capture_read(&captures[0]) + capture_read(&captures[1]) < CHUNK_BYTES / 4)
            poll(watched, 1, 1);
    }
    SupervisorReport report;
    if (read(line, &report, sizeof report) != sizeof report)
        return (SupervisorReport){.end = PROCESS_KILLED, .status = SIGKILL};
    return report;
}

static SupervisorReport supervise(Arena *arena, const Command *command, Capture captures[2])
{
    int line[2];
    if (captures[0].ends[0] < 0 || captures[1].ends[0] < 0 ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, line) != 0)
        return (SupervisorReport){.end = PROCESS_NOT_STARTED, .status = errno};
    FileWatch *watch =
        command->confinement ? file_watch_start(arena, &command->confinement->judge) : NULL;
    pid_t supervisor = start_supervisor(command, captures, line, watch);
    SupervisorReport report = {.end = PROCESS_NOT_STARTED, .status = errno};
    close(line[1]);
    if (supervisor > 0) {
        report = follow(command, captures, line[0]);
        waitpid(supervisor, NULL, 0);
    }
    close(line[0]);
    file_watch_stop(watch);
    return report;
}

ProcessResult process_run(Arena *arena, const Command *command)
{
    if (process_is_interrupted() && !command->ignores_interrupt)
        return (ProcessResult){.end = PROCESS_INTERRUPTED, .output = "", .errors = ""};
    Capture captures[2];
    capture_open(arena, &captures[0]);
    capture_open(arena, &captures[1]);
    SupervisorReport report = supervise(arena, command, captures);
    capture_close(&captures[0]);
    capture_close(&captures[1]);
    if (report.end == PROCESS_NOT_STARTED)
        g_string_printf(captures[1].text, "cannot start %s: %s", command->arguments.items[0],
                        g_strerror(report.status));
    return (ProcessResult){.end = report.end,
                           .status = report.status,
                           .seconds = report.seconds,
                           .usage = report.usage,
                           .output = captures[0].text->str,
                           .output_size = captures[0].text->len,
                           .errors = captures[1].text->str,
                           .errors_size = captures[1].text->len};
}

bool process_succeeded(const ProcessResult *result)
{
    return result->end == PROCESS_EXITED && result->status == 0;
}

Command process_command(Arena *arena, const char *program, ...)
{
    Command command = {0};
    va_list words;
    va_start(words, program);
    for (const char *word = program; word; word = va_arg(words, const char *))
        VECTOR_PUSH(arena, &command.arguments, word);
    va_end(words);
    return command;
}

static void append_word(GString *text, const char *word)
{
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=/.,:@%";
    g_autofree char *quoted = g_shell_quote(word);
    if (text->len > 0)
        g_string_append_c(text, ' ');
    g_string_append(text, *word && !word[strspn(word, plain)] ? word : quoted);
}

const char *process_describe(Arena *arena, const Command *command)
{
    GString *text = arena_string(arena);
    for (int i = 0; i < command->arguments.count; i++)
        append_word(text, command->arguments.items[i]);
    if (command->input) {
        g_string_append(text, " <");
        append_word(text, command->input);
    }
    return text->str;
}

const char *process_describe_end(Arena *arena, const ProcessResult *result)
{
    switch (result->end) {
    case PROCESS_EXITED:
        return arena_printf(arena, "exited with status %d", result->status);
    case PROCESS_KILLED:
        return arena_printf(arena, "was killed by a signal (%s)", g_strsignal(result->status));
    case PROCESS_TIMED_OUT:
        return arena_printf(arena, "was stopped at its time limit of %.1f s", result->seconds);
    case PROCESS_INTERRUPTED:
        return "was interrupted";
    case PROCESS_NOT_STARTED:
        break;
    }
    return "could not be started";
}

static void append_log_end(GString *text, const char *log, size_t size)
{
    while (size > 0 && g_ascii_isspace(log[size - 1]))
        size--;
    size_t start = size;
    for (int lines = 0; start > 0 && size - start < LOG_BYTES; start--)
        if (log[start - 1] == '\n' && ++lines == LOG_LINES)
            break;
    if (size > 0)
        g_string_append_printf(text, "\n%s%.*s", start > 0 ? "...\n" : "", (int)(size - start),
                               log + start);
}

const char *process_describe_failure(Arena *arena, const Command *command,
                                     const ProcessResult *result)
{
    GString *text = arena_string(arena);
    g_string_printf(text, "this command %s:\n$ %s", process_describe_end(arena, result),
                    process_describe(arena, command));
    append_log_end(text, result->output, result->output_size);
    append_log_end(text, result->errors, result->errors_size);
    return text->str;
}
