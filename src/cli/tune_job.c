/* What `optimize` and `tune` share. */
#include "cli/tuning.h"

#include "base/files.h"
#include "cli/bundled.h"
#include "cli/fdo.h"
#include "il/facts.h"
#include "profile/fdo/folder.h"
#include "report/report.h"
#include "tune/store.h"

#include <unistd.h>

const CliOption cli_tune_options[] = {
    {"output", 'o', OPTION_TEXT, "DIR", "where the results go", .fallback = "whet-out"},
    {"in-place", 0, OPTION_FLAG, .help = "also change the source files themselves"},
    {"budget", 0, OPTION_NUMBER, "SECONDS", "how long to take, besides a few builds and runs", "60",
     0, 1e7},
    {"seed", 0, OPTION_INTEGER, "N", "for the search's random choices", "1", 0, 4294967295.0},
    {0},
};

static Status read_tune_options(Cli *cli, TuneOptions *options)
{
    *options = (TuneOptions){.budget = cli_number(cli, "budget"),
                             .seed = (unsigned)cli_integer(cli, "seed"),
                             .output = cli_text(cli, "output"),
                             .shows_progress = isatty(STDERR_FILENO)};
    return cli_settings(cli, &options->pinned) ? cli_tuning(cli, options) : STATUS_USAGE_ERROR;
}

static bool wants_feedback(const Cli *cli)
{
    return cli_option(cli, "fdo") && cli_is_given(cli, "fdo");
}

static bool wants_extras(const Cli *cli)
{
    return cli_option(cli, "patch-only") && !cli_is_given(cli, "patch-only") &&
           !cli_is_given(cli, "kernel") && g_strcmp0(g_getenv("WHET_PATCH_ONLY"), "1") != 0;
}

/* Finds before the search what would otherwise waste it. */
static const char *claim_outputs(Cli *cli, const TuneOptions *options, const StringList *sources)
{
    Arena *arena = cli->arena;
    const char *problem = report_claim_folder(arena, options->output, sources);
    if (!problem && wants_feedback(cli))
        problem = profile_claim_folder(arena, cli_fdo_options(arena, options->output).folder);
    folder_reclaim(options->output); /* where --slurm has its scratch */
    return problem ? problem : store_check(arena, options->store);
}

/* The patch is saved first, as it is the way back. */
static const char *change_in_place(Report *report)
{
    const char *problem = report_write_in_place(report);
    if (problem)
        return arena_printf(report->arena, "no file was changed in place: %s", problem);
    problem = report->is_in_place ? report_save(report) : NULL;
    return problem
               ? arena_printf(report->arena,
                              "the files were changed in place, but the results do not say so: %s",
                              problem)
               : NULL;
}

static Status deliver(Cli *cli, const Job *job, const char *folder)
{
    Report report;
    const char *problem = report_open(&report, job, folder);
    if (!problem && wants_feedback(cli))
        report.fdo = cli_fdo_after(cli, job, folder);
    if (!problem)
        problem = report_save(&report);
    if (problem)
        return cli_fail(cli, "%s", problem);
    if (cli_is_given(cli, "in-place"))
        problem = change_in_place(&report);
    for (int i = 0; i < job->survey.units.count; i++)
        facts_report(job->survey.units.items[i], &cli->diag);
    report_remarks(job, &cli->diag);
    if (cli_is_given(cli, "json"))
        cli_print_json(report_json(&report));
    else
        report_print(&report, stdout);
    Status status = problem ? cli_fail(cli, "%s", problem) : STATUS_OK;
    if (report.obstacle)
        status = cli_fail(cli, "%s, so the results are in %s", report.obstacle, report.folder);
    if (job->result.not_stored)
        status = cli_fail(cli, "not all trials were stored: %s", job->result.not_stored);
    return status;
}

static Status open_program(Cli *cli, ProjectSpec *spec, Recipe *recipe, const TuneOptions *options,
                           Job *job)
{
    spec->output = options->output;
    Status status = cli_add_kernel(cli, options, spec);
    if (status == STATUS_OK)
        status = cli_open_job(cli, spec, job);
    if (status != STATUS_OK)
        return status;
    return (recipe ? job_adopt(job, recipe) : job_plan(job, "recipe.lua")) ? STATUS_OK
                                                                           : STATUS_FAILED;
}

Status cli_tune(Cli *cli, Recipe *recipe)
{
    ProjectSpec spec = {0};
    TuneOptions options;
    Job job = {0};
    Status status = cli_has_bundle(cli) ? STATUS_OK : cli_program(cli, &spec);
    if (status == STATUS_OK)
        status = read_tune_options(cli, &options);
    if (status != STATUS_OK)
        return status;
    const char *problem = claim_outputs(cli, &options, &spec.files);
    if (problem)
        return cli_fail(cli, "%s", problem);
    status = cli_has_bundle(cli) ? cli_open_bundle(cli, recipe, &options, &job)
                                 : open_program(cli, &spec, recipe, &options, &job);
    if (status == STATUS_OK)
        status = cli_open_workloads(cli, job.project, &options);
    if (status != STATUS_OK)
        return status;
    job.seeks_extras = wants_extras(cli);
    job.has_own_feedback = wants_feedback(cli);
    return job_tune(&job, &options) ? deliver(cli, &job, options.output) : STATUS_FAILED;
}
