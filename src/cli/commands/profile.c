/* whet profile: time by loop nest, by routine and by call. */
#include "cli/output.h"
#include "cli/program.h"
#include "job/explain/limit.h"
#include "job/trips.h"
#include "report/report.h"

static const CliOption options[] = {
    {"no-trips", 0, OPTION_FLAG, .help = "skip the second run, which measures trip counts"},
    {"html", 0, OPTION_TEXT, "FILE", .help = "write a page, with a flame graph and time by line"},
    {0},
};

static Status run(Cli *cli)
{
    ProjectSpec spec;
    Job job;
    Status status = cli_program(cli, &spec);
    if (status == STATUS_OK)
        status = cli_open_job(cli, &spec, &job);
    if (status == STATUS_OK)
        status = output_check_sources(cli, "html", job.project);
    if (status != STATUS_OK)
        return status;
    const char *problem =
        cli_is_given(cli, "no-trips") ? NULL : trips_count(cli->arena, job.project, &job.survey);
    if (problem)
        diag_warning(&cli->diag, NOWHERE, "trips were not counted: %s", problem);
    limit_measure(cli->arena, job.project, &job.survey);
    if (cli_is_given(cli, "json"))
        cli_print_json(report_survey_json(cli->arena, &job.survey));
    else
        report_print_survey(cli->arena, &job.survey, stdout);
    const char *page = cli_text(cli, "html");
    return page ? output_write(cli, page, report_survey_html(cli->arena, &job)) : STATUS_OK;
}

const CliCommand command_profile = {
    .name = "profile",
    .operands = "[FILE...]",
    .most_operands = CLI_ANY,
    .summary = "show where a program's time goes, and what bounds it",
    .description = "Samples one run, with its threads, child processes and shared libraries. Time "
                   "in a function that a nest calls counts for that nest.",
    .example = "whet profile solver.c --args 2000\n"
               "whet profile --build make --run './app input.dat' --json",
    .options = {options, cli_compile_options, cli_program_options, cli_json_options},
    .run = run,
};
