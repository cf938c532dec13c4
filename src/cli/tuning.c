/* The options of the search itself. */
#include "cli/tuning.h"

#include "base/files.h"
#include "base/wordlist.h"
#include "tune/generated_main.h"

#include <string.h>

const CliOption cli_tuning_options[] = {
    {"search", 0, OPTION_TEXT, "STRATEGY", STRATEGY_NAMES, .fallback = "surrogate"},
    {"trials", 0, OPTION_INTEGER, "N", "stop after this many trials of a nest", NULL, 1, 1e6},
    {"store", 0, OPTION_TEXT, "FILE", .help = "keep trials here instead of in DIR/trials.db"},
    {"workload", 0, OPTION_TEXTS, "ARGS",
     .help = "other --args, or another --run, that must not get slower; may be repeated"},
    {"kernel", 0, OPTION_TEXT, "SPEC",
     .help = "for a routine with no program: 'scale(n = 1000, x[n] = random)'"},
    {"flush", 0, OPTION_FLAG, .help = "empty the caches before each timed call"},
    {"slurm", 0, OPTION_TEXT, "OPTIONS", .help = "run trials as job arrays, with these for sbatch"},
    {0},
};

static Status read_strategy(Cli *cli, Strategy *strategy)
{
    g_auto(GStrv) names = g_strsplit(STRATEGY_NAMES, "|", -1);
    for (int i = 0; names[i]; i++)
        if (strcmp(names[i], cli_text(cli, "search")) == 0) {
            *strategy = (Strategy)i;
            return STATUS_OK;
        }
    return cli_usage_error(cli, "--search takes one of %s, not '%s'", STRATEGY_NAMES,
                           cli_text(cli, "search"));
}

/* A cluster's nodes share the user's folders but not /tmp, so scratch files go beside the results.
 */
static Status read_slurm(Cli *cli, TuneOptions *options)
{
    StringList *words = ARENA_NEW(cli->arena, StringList);
    if (!cli_words(cli, "slurm", words))
        return STATUS_USAGE_ERROR;
    g_autofree char *sbatch = g_find_program_in_path("sbatch");
    if (!sbatch)
        return cli_fail(cli, "--slurm needs Slurm's sbatch, which is not on the PATH");
    const char *problem = folder_make(cli->arena, options->output);
    if (problem)
        return cli_fail(cli, "%s", problem);
    g_setenv("TMPDIR", path_absolute(cli->arena, NULL, options->output), TRUE);
    options->slurm = words;
    return STATUS_OK;
}

Status cli_tuning(Cli *cli, TuneOptions *options)
{
    options->trials = (int)cli_integer(cli, "trials");
    options->flushes_caches = cli_is_given(cli, "flush");
    options->store = cli_is_given(cli, "store")
                         ? cli_text(cli, "store")
                         : path_join(cli->arena, options->output, "trials.db");
    if (cli_texts(cli, "workload").count >= TUNE_MAX_WORKLOADS)
        return cli_usage_error(cli, "--workload can be given at most %d times",
                               TUNE_MAX_WORKLOADS - 1);
    if (cli_is_given(cli, "kernel") &&
        (cli_is_given(cli, "workload") || cli_is_given(cli, "build")))
        return cli_usage_error(cli, "--kernel goes with files alone, not --build or --workload");
    Status status = read_strategy(cli, &options->strategy);
    return status == STATUS_OK && cli_is_given(cli, "slurm") ? read_slurm(cli, options) : status;
}

Status cli_add_kernel(Cli *cli, const TuneOptions *options, ProjectSpec *spec)
{
    if (!cli_is_given(cli, "kernel"))
        return STATUS_OK;
    ReadOptions *reading = ARENA_NEW(cli->arena, ReadOptions);
    *reading = (ReadOptions){.compiler = spec->compiler, .flags = spec->flags};
    UnitList units = {0};
    for (int i = 0; i < spec->files.count; i++) {
        if (!language_of_path(spec->files.items[i]))
            continue;
        Unit *unit = language_read(cli->arena, spec->files.items[i], reading, &cli->diag);
        if (!unit)
            return STATUS_FAILED;
        VECTOR_PUSH(cli->arena, &units, unit);
    }
    const char *problem = NULL;
    const char *object = NULL;
    const char *folder = folder_temporary(cli->arena, &problem);
    if (!folder)
        return cli_fail(cli, "%s", problem);
    problem = timer_build(cli->arena, &units, cli_text(cli, "kernel"), options->flushes_caches,
                          folder, &object);
    if (problem)
        return cli_usage_error(cli, "--kernel: %s", problem);
    spec->files.capacity = 0;
    VECTOR_PUSH(cli->arena, &spec->files, object);
    return STATUS_OK;
}

Status cli_open_workloads(Cli *cli, const Project *first, TuneOptions *options)
{
    const ProjectSpec *spec = project_spec(first);
    StringList texts = cli_texts(cli, "workload");
    for (int i = 0; i < texts.count; i++) {
        ProjectSpec other = *spec;
        other.shared.capacity = 0;
        VECTOR_PUSH(cli->arena, &other.shared, project_scratch(first));
        double seconds = 0;
        if (spec->build)
            other.run = texts.items[i];
        else if (!wordlist_split(cli->arena, texts.items[i], &other.arguments))
            return cli_usage_error(cli, "--workload has an unclosed quote: %s", texts.items[i]);
        Project *project = cli_open_and_run(cli, &other, &seconds);
        if (!project)
            return STATUS_FAILED;
        VECTOR_PUSH(cli->arena, &options->other_workloads, project);
    }
    return STATUS_OK;
}
