/* What `optimize` and `tune` share. */
#include "cli/tuning.h"

#include "cli/bundled.h"
#include "cli/fdo.h"
#include "il/facts.h"
#include "report/report.h"

#include <unistd.h>

const CliOption cli_tune_options[] = {
    {"output", 'o', OPTION_TEXT, "DIR", "where the results go", .fallback = "whet-out"},
    {"in-place", 0, OPTION_FLAG, .help = "also change the source files themselves"},
    {"budget", 0, OPTION_NUMBER, "SECONDS", "how long to search; profiling and checking take more",
     "60", 0, 1e7},
    {"seed", 0, OPTION_INTEGER, "N", "for the search's random choices", "1", 0, 4294967295.0},
    {0},
};

static Status read_tune_options(Cli *cli, TuneOptions *options)
{
    *options = (TuneOptions){.budget = cli_number(cli, "budget"),
                             .seed = (unsigned)cli_integer(cli, "seed"),
                             .output = cli_text(cli, "output"),
                             .shows_progress = isatty(STDERR_FILENO)};
    return cli_settings(cli, &options->pinned) ? cli_tuning(cli, options) : STATUS_WRONG_CALL;
}

static Status deliver(Cli *cli, const Job *job, const char *folder)
{
    Report report;
    const char *problem = report_open(&report, job, folder), *not_in_place = NULL;
    if (!problem && cli_option(cli, "fdo") && cli_is_given(cli, "fdo"))
        report.fdo = cli_fdo_after(cli, job, folder);
    if (!problem && cli_is_given(cli, "in-place"))
        not_in_place = report_write_in_place(&report);
    if (!problem)
        problem = report_save(&report);
    if (problem)
        return cli_fail(cli, "%s", problem);
    for (int i = 0; i < job->survey.units.count; i++)
        facts_report(job->survey.units.items[i], &cli->diag);
    report_remarks(job, &cli->diag);
    if (cli_is_given(cli, "json"))
        cli_print_json(report_json(&report));
    else
        report_print(&report, stdout);
    return not_in_place ? cli_fail(cli, "no file was changed in place: %s", not_in_place)
                        : STATUS_OK;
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
    const char *problem = report_claim_folder(cli->arena, options.output, &spec.files);
    if (problem)
        return cli_fail(cli, "%s", problem);
    status = cli_has_bundle(cli) ? cli_open_bundle(cli, recipe, &options, &job)
                                 : open_program(cli, &spec, recipe, &options, &job);
    if (status == STATUS_OK)
        status = cli_open_workloads(cli, project_spec(job.project), &options);
    if (status != STATUS_OK)
        return status;
    return job_tune(&job, &options) ? deliver(cli, &job, options.output) : STATUS_FAILED;
}
