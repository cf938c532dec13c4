/* The options of the search itself, and tuning a bundle. */
#include "cli/tuning.h"

#include "base/files.h"
#include "base/wordlist.h"
#include "tune/bundle/bundle.h"
#include "tune/timer.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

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
    return cli_wrong_call(cli, "--search takes one of %s, not '%s'", STRATEGY_NAMES,
                          cli_text(cli, "search"));
}

/* A cluster's nodes share the user's folders but not /tmp, so scratch files go beside the results.
 */
static Status read_slurm(Cli *cli, TuneOptions *options)
{
    StringList *words = ARENA_NEW(cli->arena, StringList);
    if (!cli_words(cli, "slurm", words))
        return STATUS_WRONG_CALL;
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
        return cli_wrong_call(cli, "--workload can be given at most %d times",
                              TUNE_MAX_WORKLOADS - 1);
    if (cli_is_given(cli, "kernel") &&
        (cli_is_given(cli, "workload") || cli_is_given(cli, "build")))
        return cli_wrong_call(cli, "--kernel goes with files alone, not --build or --workload");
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
        return cli_wrong_call(cli, "--kernel: %s", problem);
    spec->files.capacity = 0;
    VECTOR_PUSH(cli->arena, &spec->files, object);
    return STATUS_OK;
}

/* The first run tells the project what the results should be. */
static Project *open_and_run(Cli *cli, const ProjectSpec *spec, double *seconds)
{
    Project *project = project_open(cli->arena, spec, &cli->diag);
    if (!project)
        return NULL;
    const Build *build = project_original(project);
    Outcome outcome = project_run(cli->arena, project, build, NULL, 0);
    const char *problem = project_describe_failure(cli->arena, project, build, &outcome);
    if (problem)
        cli_fail(cli, "%s", problem);
    *seconds = outcome.process.seconds;
    return problem ? NULL : project;
}

Status cli_open_workloads(Cli *cli, const ProjectSpec *spec, TuneOptions *options)
{
    StringList texts = cli_texts(cli, "workload");
    for (int i = 0; i < texts.count; i++) {
        ProjectSpec other = *spec;
        double seconds = 0;
        if (spec->build)
            other.run = texts.items[i];
        else if (!wordlist_split(cli->arena, texts.items[i], &other.arguments))
            return cli_wrong_call(cli, "--workload has an unclosed quote: %s", texts.items[i]);
        Project *project = open_and_run(cli, &other, &seconds);
        if (!project)
            return STATUS_FAILED;
        VECTOR_PUSH(cli->arena, &options->other_workloads, project);
    }
    return STATUS_OK;
}

bool cli_has_bundle(const Cli *cli)
{
    return cli->operands.count == 1 && g_str_has_suffix(cli->operands.items[0], BUNDLE_SUFFIX);
}

/* Flags come after the bundle's own. Those that change what the source means cannot: the bundle
 * holds the source as it was read. */
static Status override_spec(Cli *cli, Bundle *bundle)
{
    static const char *const settled[] = {"build",    "run",  "stdin",   "compare", "check",
                                          "in-place", "save", "project", "kernel"};
    ProjectSpec *spec = &bundle->spec;
    for (size_t i = 0; i < G_N_ELEMENTS(settled); i++)
        if (cli_is_given(cli, settled[i]))
            return cli_wrong_call(cli, "--%s cannot be used with a bundle", settled[i]);
    if (spec->build && (cli_is_given(cli, "cc") || cli_is_given(cli, "flags") ||
                        cli_is_given(cli, "args") || cli_is_given(cli, "launcher")))
        return cli_wrong_call(cli, "this bundle has its own build; choose its compiler in the "
                                   "environment, as with CC=clang");
    StringList flags = {0};
    if (!cli_words(cli, "flags", &flags) ||
        (cli_is_given(cli, "args") &&
         !wordlist_split(cli->arena, cli_text(cli, "args"), &spec->arguments)) ||
        (cli_is_given(cli, "launcher") &&
         !wordlist_split(cli->arena, cli_text(cli, "launcher"), &spec->launcher)))
        return cli_wrong_call(cli, "an option has an unclosed quote");
    for (int i = 0; i < flags.count; i++) {
        if (g_regex_match_simple("^-([DUI]|include|fwrapv|fno-strict-|std=)", flags.items[i], 0, 0))
            return cli_wrong_call(cli, "%s changes what the source means; give it to `whet bundle`",
                                  flags.items[i]);
        VECTOR_PUSH(cli->arena, &spec->flags, flags.items[i]);
    }
    if (cli_is_given(cli, "cc")) {
        const char *compiler = cli_text(cli, "cc");
        spec->compiler =
            strchr(compiler, '/') ? path_absolute(cli->arena, NULL, compiler) : compiler;
    }
    if (cli_is_given(cli, "threads"))
        spec->threads = (int)cli_integer(cli, "threads");
    if (cli_is_given(cli, "tolerance"))
        spec->tolerance.relative = cli_number(cli, "tolerance");
    if (cli_is_given(cli, "absolute-tolerance"))
        spec->tolerance.absolute = cli_number(cli, "absolute-tolerance");
    if (cli_is_given(cli, "args") || cli_is_given(cli, "launcher"))
        bundle->captured = NULL;
    spec->timeout = cli_number(cli, "timeout");
    return STATUS_OK;
}

static bool adopt_units(Cli *cli, const Bundle *bundle, Job *job)
{
    for (int i = 0; i < bundle->units.count; i++) {
        Unit *unit = bundle->units.items[i];
        const ProjectFile *file = project_find_file(job->project, unit->source->path, NULL);
        const char *text = file ? file_read(cli->arena, file->full_path, NULL) : NULL;
        if (!file || g_strcmp0(text, unit->source->text) != 0) {
            cli_fail(cli, "the build here does not use %s as it was bundled", unit->source->path);
            return false;
        }
        ((Source *)unit->source)->path = file->path;
        VECTOR_PUSH(cli->arena, &job->survey.units, unit);
    }
    return true;
}

Status cli_open_bundle(Cli *cli, Recipe *recipe, TuneOptions *options, Job *job)
{
    Bundle bundle;
    process_catch_interrupts();
    const char *problem = bundle_open(cli->arena, cli->operands.items[0], &bundle);
    if (problem)
        return cli_fail(cli, "%s", problem);
    Status status = override_spec(cli, &bundle);
    if (status != STATUS_OK)
        return status;
    options->output = path_absolute(cli->arena, NULL, options->output);
    options->store = path_absolute(cli->arena, NULL, options->store);
    options->captured = recipe ? NULL : bundle.captured;
    if (chdir(bundle.tree) != 0)
        return cli_fail(cli, "the bundle holds no program: %s", g_strerror(errno));
    *job = (Job){.arena = cli->arena, .diag = &cli->diag, .context = cli_pass_context(cli)};
    job->context.threads = bundle.spec.threads;
    job->context.may_reassociate |= bundle.may_reassociate;
    if (!recipe)
        recipe = recipe_load(cli->arena, bundle.recipe, &cli->diag);
    job->project = recipe ? open_and_run(cli, &bundle.spec, &job->survey.seconds) : NULL;
    return job->project && adopt_units(cli, &bundle, job) && job_adopt(job, recipe) ? STATUS_OK
                                                                                    : STATUS_FAILED;
}
