/* Submitting, watching and cancelling one job array, through Slurm's own commands. */
#include "tune/slurm_queue.h"

#include "base/wordlist.h"

#include <string.h>

enum { COMMAND_SECONDS = 120 }; /* they retry by themselves */

static const char ENDED_BADLY[] =
    "BOOT_FAIL CANCELLED DEADLINE FAILED NODE_FAIL OUT_OF_MEMORY PREEMPTED TIMEOUT";

/* Ctrl-C must not end sbatch between submitting a job and printing the job's number. A site's
 * wrapper may print notices around that line. */
const char *slurm_submit(Arena *arena, const StringList *options, const char *script, int tasks,
                         SlurmJob *job)
{
    Command command = process_command(arena, "env", "-u", "SBATCH_WAIT", "sbatch", NULL);
    for (int i = 0; i < options->count; i++)
        VECTOR_PUSH(arena, &command.arguments, options->items[i]);
    VECTOR_PUSH(arena, &command.arguments, "--parsable");
    VECTOR_PUSH(arena, &command.arguments, arena_printf(arena, "--array=0-%d", tasks - 1));
    VECTOR_PUSH(arena, &command.arguments, script);
    command.timeout = COMMAND_SECONDS;
    command.ignores_interrupt = true;
    ProcessResult result = process_run(arena, &command);
    g_autoptr(GRegex) line =
        g_regex_new("^([0-9]+)(?:;(\\S+))?$", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!process_succeeded(&result) || !g_regex_match(line, result.output, 0, &match))
        return arena_printf(arena, "Slurm does not take the trials: %s",
                            process_describe_failure(arena, &command, &result));
    const char *cluster = arena_defer(arena, g_match_info_fetch(match, 2), g_free);
    *job = (SlurmJob){arena_defer(arena, g_match_info_fetch(match, 1), g_free),
                      cluster && *cluster ? cluster : NULL};
    return NULL;
}

/* Without the user's variables, which filter jobs, ask questions or choose another cluster. */
static Command command_for(Arena *arena, const char *program, const SlurmJob *job)
{
    Command command = process_command(arena, "env", "-u", "SLURM_CLUSTERS", NULL);
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "SQUEUE_") || g_str_has_prefix(*name, "SCANCEL_"))
            VECTOR_PUSH(arena, &command.arguments, arena_printf(arena, "--unset=%s", *name));
    VECTOR_PUSH(arena, &command.arguments, program);
    if (job->cluster)
        VECTOR_PUSH(arena, &command.arguments, arena_printf(arena, "--clusters=%s", job->cluster));
    command.timeout = COMMAND_SECONDS;
    return command;
}

/* A line is STATE|REASON. With --clusters there is also a heading, in spite of --noheader. */
static SlurmStatus read_status(Arena *arena, const char *listing)
{
    SlurmStatus status = {0};
    bool has_started = false;
    g_auto(GStrv) lines = g_strsplit(listing, "\n", -1);
    for (char **line = lines; *line; line++) {
        const char *bar = strchr(*line, '|');
        const char *state = bar ? arena_strndup(arena, *line, (size_t)(bar - *line)) : NULL;
        if (!state || g_str_equal(state, "COMPLETED"))
            continue;
        if (wordlist_has(ENDED_BADLY, state)) {
            status.failed++;
            status.failure = state;
            continue;
        }
        status.is_queued = true;
        if (!g_str_equal(state, "PENDING"))
            has_started = true;
        else if (!g_str_equal(bar + 1, "None"))
            status.reason = arena_strdup(arena, bar + 1);
    }
    if (has_started)
        status.reason = NULL;
    return status;
}

SlurmStatus slurm_status(Arena *arena, const SlurmJob *job)
{
    static const char *const options[] = {"--noheader", "--all", "--array", "--states=all",
                                          "--format=%T|%r"};
    Command command = command_for(arena, "squeue", job);
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        VECTOR_PUSH(arena, &command.arguments, options[i]);
    VECTOR_PUSH(arena, &command.arguments, arena_printf(arena, "--jobs=%s", job->number));
    ProcessResult result = process_run(arena, &command);
    /* The controller forgets a job some minutes after its end. */
    if (process_succeeded(&result) || strstr(result.errors, "Invalid job id"))
        return read_status(arena, result.output);
    return (SlurmStatus){.problem = process_describe_failure(arena, &command, &result),
                         .is_queued = true};
}

void slurm_cancel(Arena *arena, const SlurmJob *job)
{
    Command command = command_for(arena, "scancel", job);
    VECTOR_PUSH(arena, &command.arguments, job->number);
    command.ignores_interrupt = true;
    process_run(arena, &command);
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

int slurm_array_limit(Arena *arena)
{
    Command command = process_command(arena, "scontrol", "show", "config", NULL);
    command.timeout = COMMAND_SECONDS;
    const char *configuration = process_run(arena, &command).output;
    int largest = setting(configuration, "\nMaxArraySize", G_MAXINT);
    return MAX(MIN(largest, setting(configuration, "max_array_tasks", largest)), 1);
}
