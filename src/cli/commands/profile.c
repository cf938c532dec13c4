/* whet profile: time by loop nest. */
#include "cli/program.h"
#include "job/trips.h"
#include "report/report.h"

static const CliOption options[] = {
    {"no-trips", 0, OPTION_FLAG, .help = "skip the second run, which measures trip counts"},
    {0},
};

static Status run(Cli *cli)
{
    ProjectSpec spec;
    Job job;
    Status status = cli_program(cli, &spec);
    if (status == STATUS_OK)
        status = cli_open_job(cli, &spec, &job);
    if (status != STATUS_OK)
        return status;
    const char *problem =
        cli_is_given(cli, "no-trips") ? NULL : trips_count(cli->arena, job.project, &job.survey);
    if (problem)
        diag_warning(&cli->diag, NOWHERE, "trips were not counted: %s", problem);
    if (cli_is_given(cli, "json"))
        cli_print_json(report_survey_json(&job.survey));
    else
        report_print_survey(cli->arena, &job.survey, stdout);
    return STATUS_OK;
}

const CliCommand command_profile = {
    .name = "profile",
    .operands = "[FILE...]",
    .most_operands = CLI_ANY,
    .summary = "rank a program's loop nests by the time that they take",
    .description = "Samples one run, with its threads, child processes and shared libraries. Time "
                   "in a function that a nest calls counts for that nest.",
    .example = "whet profile solver.c --args 2000\n"
               "whet profile --build make --run './app input.dat' --json",
    .options = {options, cli_compile_options, cli_program_options, cli_json_options},
    .run = run,
};
