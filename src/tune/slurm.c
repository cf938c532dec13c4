/* Running lists of commands as the tasks of a Slurm job array. Tasks report through files alone, so
 * the nodes need no whet, and the cluster no accounting. */
#include "tune/slurm.h"

#include "base/files.h"
#include "tune/slurm_queue.h"
#include "tune/tuner.h"

#include <signal.h>
#include <string.h>

enum {
    ATTEMPTS = 2,
    MOST_SILENT_POLLS = 20, /* failures of squeue in a row */
    SIGNAL_STATUS = 128,
    TIMEOUT_STATUS = 124, /* of timeout(1) */
};

/* Files are looked at often, and the controller, which a whole cluster shares, seldom. */
static const double file_poll_seconds = 0.2;
static const double queue_poll_seconds = 3;

/* How long a finished task's files may take to show. NFS trusts its cache of a folder for up to a
 * minute. */
static const double file_delay_seconds = 90;

/* In sbatch's errors and among squeue's reasons. */
static const char TOO_LONG[] = "PartitionTimeLimit|MaxWall|time limit";
static const char NEVER_STARTS[] =
    "PartitionTimeLimit|PartitionConfig|PerJob|BadConstraints|DependencyNeverSatisfied";

/* One submission. */
typedef struct {
    Arena *arena;
    const SlurmOrder *order;
    const char *folder;
    VECTOR(SlurmTask *) tasks;
    SlurmJob job;
    const char *loss; /* what became of tasks that did not finish, if that is known */
} Array;

static const char *quote(Arena *arena, const char *word)
{
    return arena_defer(arena, g_shell_quote(word), g_free);
}

static const char *step_file(const Array *array, int task, int step, const char *kind)
{
    return arena_printf(array->arena, "%s/%d.%d.%s", array->folder, task, step, kind);
}

static const char *done_folder(const Array *array)
{
    return path_join(array->arena, array->folder, "done");
}

static void append_step(const Array *array, int task, int step, GString *script)
{
    Arena *arena = array->arena;
    const Command *command = &array->tasks.items[task]->commands.items[step];
    g_string_append_printf(script, "    (cd %s && exec env",
                           quote(arena, command->directory ? command->directory : array->folder));
    for (int i = 0; i < command->environment.count; i++)
        g_string_append_printf(script, " %s", quote(arena, command->environment.items[i]));
    g_string_append_printf(script, " timeout %.0f %s) >%s 2>%s\n    echo $? >%s\n",
                           command->timeout, process_describe(arena, command),
                           quote(arena, step_file(array, task, step, "output")),
                           quote(arena, step_file(array, task, step, "errors")),
                           quote(arena, step_file(array, task, step, "status")));
}

static const char *write_script(const Array *array, const char *path)
{
    GString *script = arena_string(array->arena);
    g_string_append(script, "#!/bin/sh\ncase $SLURM_ARRAY_TASK_ID in\n");
    for (int task = 0; task < array->tasks.count; task++) {
        g_string_append_printf(script, "%d)\n", task);
        for (int step = 0; step < array->tasks.items[task]->commands.count; step++)
            append_step(array, task, step, script);
        g_string_append_printf(script, "    : >%s/%d;;\n", quote(array->arena, done_folder(array)),
                               task);
    }
    g_string_append(script, "esac\n");
    return file_write(array->arena, path, script->str, -1);
}

/* The user's options can override the name and the time limit. */
static const char *submit(Array *array)
{
    Arena *arena = array->arena;
    const char *script = path_join(arena, array->folder, "tasks.sh");
    const char *problem = write_script(array, script);
    if (problem || (problem = folder_make(arena, done_folder(array))))
        return problem;
    StringList options =
        process_command(arena, "--job-name=whet", "--output=/dev/null", "--no-requeue", NULL)
            .arguments;
    if (!array->order->memory->omits_time && !g_getenv("SBATCH_TIMELIMIT"))
        VECTOR_PUSH(arena, &options, "--time=30");
    for (int i = 0; i < array->order->options->count; i++)
        VECTOR_PUSH(arena, &options, array->order->options->items[i]);
    return slurm_submit(arena, &options, script, array->tasks.count, &array->job);
}

/* The folder is listed, and no file is asked for by name before it is there: NFS would remember
 * that it is missing. */
static int count_done(const Array *array)
{
    Arena *arena = arena_new();
    const int count = folder_list(arena, path_join(arena, array->folder, "done")).count;
    arena_free(arena);
    return count;
}

static bool is_late(const SlurmOrder *order)
{
    return process_is_interrupted() || (order->deadline > 0 && tuner_now() > order->deadline);
}

/* Returns whether `count` tasks finished in that time. */
static bool await_files(const Array *array, int count, double seconds)
{
    const double end = tuner_now() + seconds;
    while (count_done(array) < count && !is_late(array->order) && tuner_now() < end)
        g_usleep((gulong)(file_poll_seconds * G_USEC_PER_SEC));
    return count_done(array) >= count;
}

static bool matches(const char *pattern, const char *text)
{
    return text && g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

static void show_reason(const Array *array, const char *reason)
{
    SlurmMemory *memory = array->order->memory;
    if (!memory->reasons)
        memory->reasons = arena_string_table(array->arena);
    if (reason && g_hash_table_add(memory->reasons, (void *)reason))
        diag_remark(array->order->diag, NOWHERE, "Slurm job %s is pending: %s", array->job.number,
                    reason);
}

/* Leaves nothing in the queue. Returns why waiting is of no use, or NULL. */
static const char *await(Array *array)
{
    const char *problem = NULL;
    for (int silent = 0; !problem;) {
        if (await_files(array, array->tasks.count, queue_poll_seconds))
            return NULL;
        if (is_late(array->order))
            break;
        const SlurmStatus status = slurm_status(array->arena, &array->job);
        if (!status.is_queued) {
            array->loss = status.failure;
            await_files(array, array->tasks.count - status.failed, file_delay_seconds);
            return NULL;
        }
        silent = status.problem ? silent + 1 : 0;
        if (silent == MOST_SILENT_POLLS)
            problem = arena_printf(array->arena, "Slurm does not answer: %s", status.problem);
        else if (matches(NEVER_STARTS, status.reason))
            problem = arena_printf(array->arena,
                                   "Slurm would never start the trials (%s); change the options "
                                   "in --slurm",
                                   status.reason);
        else
            show_reason(array, status.reason);
    }
    slurm_cancel(array->arena, &array->job);
    return problem;
}

/* A partition's default time limit is one that it allows. */
static const char *run_array(Array *array)
{
    SlurmMemory *memory = array->order->memory;
    for (;;) {
        const char *problem = submit(array);
        if (!problem)
            problem = await(array);
        if (memory->omits_time || !matches(TOO_LONG, problem))
            return problem;
        memory->omits_time = true;
    }
}

static const char *read_step(const Array *array, int task, int step, const char *kind, size_t *size)
{
    const char *text = file_read(array->arena, step_file(array, task, step, kind), size);
    return text ? text : "";
}

static ProcessResult read_result(const Array *array, int task, int step)
{
    ProcessResult result = {0};
    result.output = read_step(array, task, step, "output", &result.output_size);
    result.errors = read_step(array, task, step, "errors", &result.errors_size);
    const char *status = read_step(array, task, step, "status", NULL);
    result.status = (int)g_ascii_strtoll(status, NULL, 10);
    if (!*status)
        result.end = PROCESS_NOT_STARTED;
    if (result.status == TIMEOUT_STATUS)
        result.end = PROCESS_TIMED_OUT;
    if (result.status > SIGNAL_STATUS) {
        result.end = PROCESS_KILLED;
        result.status -= SIGNAL_STATUS;
    }
    return result;
}

/* A cancelled task's shell may outlive the command that it was running, and finish its list. */
static void collect(const Array *array, int task)
{
    SlurmTask *own = array->tasks.items[task];
    ProcessResult *results = ARENA_ARRAY(array->arena, ProcessResult, own->commands.count);
    for (int step = 0; step < own->commands.count; step++) {
        results[step] = read_result(array, task, step);
        if (results[step].end == PROCESS_NOT_STARTED ||
            (results[step].end == PROCESS_KILLED && results[step].status == SIGTERM))
            return;
    }
    own->results = results;
}

static void collect_all(const Array *array)
{
    const StringList done = folder_list(array->arena, done_folder(array));
    for (int i = 0; i < done.count; i++) {
        guint64 task = 0;
        if (g_ascii_string_to_unsigned(done.items[i], 10, 0, (guint64)array->tasks.count - 1, &task,
                                       NULL))
            collect(array, (int)task);
    }
}

static const char *describe_loss(Arena *arena, const SlurmOrder *order, const SlurmTask *tasks,
                                 int count, const char *state)
{
    int lost = 0;
    for (int i = 0; i < count; i++)
        lost += !tasks[i].results;
    if (lost == 0 || is_late(order))
        return NULL;
    const char *full = disk_problem(arena, order->folder);
    return arena_printf(arena,
                        "%d of %d Slurm tasks twice ended without results (%s), so there is no "
                        "verdict; the nodes must be able to write to the output folder. The same "
                        "command resumes the search",
                        lost, count, full ? full : state);
}

const char *slurm_run(Arena *arena, const SlurmOrder *order, SlurmTask *tasks, int count)
{
    const int limit = slurm_array_limit(arena);
    const char *state = "cause unknown";
    int arrays = 0;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++)
        for (int next = 0; next < count && !is_late(order);) {
            Array array = {.arena = arena,
                           .order = order,
                           .folder = arena_printf(arena, "%s/%d", order->folder, arrays++)};
            for (; next < count && array.tasks.count < limit; next++)
                if (!tasks[next].results)
                    VECTOR_PUSH(arena, &array.tasks, &tasks[next]);
            if (array.tasks.count == 0)
                break;
            const char *problem = run_array(&array);
            collect_all(&array);
            if (problem)
                return problem;
            state = array.loss ? array.loss : state;
        }
    return describe_loss(arena, order, tasks, count, state);
}
