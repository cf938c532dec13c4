/* whet plan: write the recipe that optimize would tune. */
#include "base/files.h"
#include "cli/program.h"
#include "report/report.h"

static const CliOption options[] = {
    {"output", 'o', OPTION_TEXT, "RECIPE", .help = "where the recipe goes, instead of stdout"},
    {0},
};

static Status run(Cli *cli)
{
    ProjectSpec spec;
    Job job;
    const char *output = cli_text(cli, "output");
    if (output && language_of_path(output))
        return cli_wrong_call(cli, "-o names the recipe to write, and %s is a source file", output);
    Status status = cli_program(cli, &spec);
    if (status != STATUS_OK)
        return status;
    if (cli_open_job(cli, &spec, &job) != STATUS_OK || !job_plan(&job, output ? output : "recipe"))
        return STATUS_FAILED;
    report_remarks(&job, &cli->diag);
    if (!output)
        fputs(job.recipe_text, stdout);
    const char *problem = output ? file_write(cli->arena, output, job.recipe_text, -1) : NULL;
    return problem ? cli_fail(cli, "%s", problem) : STATUS_OK;
}

const CliCommand command_plan = {
    .name = "plan",
    .operands = "[FILE...]",
    .most_operands = CLI_ANY,
    .summary = "write a recipe for a program's hot loops",
    .description = "Runs the program once to find its hot nests. Edit the recipe, then search it "
                   "with `whet tune`, or use its defaults with `whet apply`.",
    .example = "whet plan solver.c -o solver.lua",
    .options = {options, cli_compile_options, cli_program_options, cli_path_options,
                cli_pass_options},
    .run = run,
};
