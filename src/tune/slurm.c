/* Running lists of commands as the tasks of a Slurm job array. Tasks report through files alone, so
 * the nodes need no whet, and the cluster no accounting. */
#include "tune/slurm.h"

#include "base/files.h"
#include "tune/tuner.h"

#include <signal.h>
#include <string.h>

enum {
    ATTEMPTS = 2,
    COMMAND_SECONDS = 120,  /* for sbatch and its kin, which retry by themselves */
    MOST_SILENT_POLLS = 20, /* failures of squeue in a row */
    SIGNAL_STATUS = 128,
    TIMEOUT_STATUS = 124, /* of timeout(1) */
};

/* Files are looked at often, and the controller, which a whole cluster shares, seldom. */
static const double file_poll_seconds = 0.2;
static const double queue_poll_seconds = 3;

/* One submission. */
typedef struct {
    Arena *arena;
    const SlurmOrder *order;
    const char *folder;
    VECTOR(SlurmTask *) tasks;
    const char *id;
} Array;

static const char *quote(Arena *arena, const char *word)
{
    return arena_defer(arena, g_shell_quote(word), g_free);
}

static const char *step_file(const Array *array, int task, int step, const char *kind)
{
    return arena_printf(array->arena, "%s/%d.%d.%s", array->folder, task, step, kind);
}

static const char *done_file(const Array *array, int task)
{
    return arena_printf(array->arena, "%s/%d.done", array->folder, task);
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
        g_string_append_printf(script, "    : >%s;;\n",
                               quote(array->arena, done_file(array, task)));
    }
    g_string_append(script, "esac\n");
    return file_write(array->arena, path, script->str, -1);
}

/* The user's options can override the name and the time limit, but not the array. Ctrl-C must not
 * end sbatch between its submitting and its telling the job's number. */
static const char *submit(Array *array)
{
    Arena *arena = array->arena;
    const char *script = path_join(arena, array->folder, "tasks.sh");
    const char *problem = write_script(array, script);
    if (problem)
        return problem;
    Command command = process_command(arena, "sbatch", "--job-name=whet", "--time=30",
                                      "--output=/dev/null", "--no-requeue", NULL);
    for (int i = 0; i < array->order->options->count; i++)
        VECTOR_PUSH(arena, &command.arguments, array->order->options->items[i]);
    VECTOR_PUSH(arena, &command.arguments, "--parsable");
    VECTOR_PUSH(arena, &command.arguments,
                arena_printf(arena, "--array=0-%d", array->tasks.count - 1));
    VECTOR_PUSH(arena, &command.arguments, script);
    command.timeout = COMMAND_SECONDS;
    command.ignores_interrupt = true;
    ProcessResult result = process_run(arena, &command);
    size_t digits = strspn(result.output, G_CSET_DIGITS);
    if (!process_succeeded(&result) || digits == 0)
        return arena_printf(arena, "Slurm does not take the trials: %s",
                            process_describe_failure(arena, &command, &result));
    array->id = arena_strndup(arena, result.output, digits);
    return NULL;
}

static bool is_done(const Array *array)
{
    for (int task = 0; task < array->tasks.count; task++) {
        g_autofree char *path = g_strdup_printf("%s/%d.done", array->folder, task);
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            return false;
    }
    return true;
}

/* `failures` counts the times in a row that the controller has not answered. */
static bool is_queued(const Array *array, int *failures)
{
    Command command = process_command(array->arena, "squeue", "--noheader", "--format=%i", "--jobs",
                                      array->id, NULL);
    command.timeout = COMMAND_SECONDS;
    ProcessResult result = process_run(array->arena, &command);
    *failures = process_succeeded(&result) ? 0 : *failures + 1;
    if (*failures > 0)
        return *failures < MOST_SILENT_POLLS && !strstr(result.errors, "Invalid job id");
    return result.output_size > 0;
}

static bool is_late(const SlurmOrder *order)
{
    return process_is_interrupted() || (order->deadline > 0 && tuner_now() > order->deadline);
}

static void await(const Array *array)
{
    int failures = 0;
    for (double asked = tuner_now(); !is_done(array) && !is_late(array->order);) {
        g_usleep((gulong)(file_poll_seconds * G_USEC_PER_SEC));
        if (tuner_now() - asked < queue_poll_seconds)
            continue;
        if (!is_queued(array, &failures))
            break;
        asked = tuner_now();
    }
    if (is_done(array))
        return;
    Command cancel = process_command(array->arena, "scancel", array->id, NULL);
    cancel.timeout = COMMAND_SECONDS;
    cancel.ignores_interrupt = true;
    process_run(array->arena, &cancel);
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
    result.status = *status ? (int)g_ascii_strtoll(status, NULL, 10) : 1;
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
    if (!g_file_test(done_file(array, task), G_FILE_TEST_EXISTS))
        return;
    ProcessResult *results = ARENA_ARRAY(array->arena, ProcessResult, own->commands.count);
    for (int step = 0; step < own->commands.count; step++) {
        results[step] = read_result(array, task, step);
        if (results[step].end == PROCESS_KILLED && results[step].status == SIGTERM)
            return;
    }
    own->results = results;
}

/* The number after a name in the output of `scontrol show config`; else `otherwise`. */
static int setting(const char *configuration, const char *name, int otherwise)
{
    const char *found = strstr(configuration, name);
    if (!found)
        return otherwise;
    found += strlen(name);
    return (int)g_ascii_strtoll(found + strspn(found, " ="), NULL, 10);
}

static int array_limit(Arena *arena)
{
    Command command = process_command(arena, "scontrol", "show", "config", NULL);
    command.timeout = COMMAND_SECONDS;
    const char *configuration = process_run(arena, &command).output;
    int largest = setting(configuration, "\nMaxArraySize", G_MAXINT);
    return MAX(MIN(largest, setting(configuration, "max_array_tasks", largest)), 1);
}

const char *slurm_run(Arena *arena, const SlurmOrder *order, SlurmTask *tasks, int count)
{
    int limit = array_limit(arena);
    int arrays = 0;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++)
        for (int next = 0; next < count && !is_late(order);) {
            Array array = {arena, order, arena_printf(arena, "%s/%d", order->folder, arrays++),
                           .id = NULL};
            for (; next < count && array.tasks.count < limit; next++)
                if (!tasks[next].results)
                    VECTOR_PUSH(arena, &array.tasks, &tasks[next]);
            if (array.tasks.count == 0)
                break;
            const char *problem = submit(&array);
            if (problem)
                return problem;
            await(&array);
            for (int task = 0; task < array.tasks.count; task++)
                collect(&array, task);
        }
    return NULL;
}
