/* whet plan: write the recipe that optimize would tune. */
#include "base/files.h"
#include "cli/output.h"
#include "cli/program.h"
#include "report/report.h"

static const CliOption options[] = {
    {"output", 'o', OPTION_TEXT, "RECIPE", .help = "where the recipe goes, instead of stdout"},
    {0},
};

/* A plan is made to be edited, so what it replaces may be the user's work. */
static Status save(Cli *cli, const char *path, const char *text)
{
    size_t size = 0;
    const char *old =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? file_read(cli->arena, path, &size) : NULL;
    if (size > 0 && !g_str_equal(old, text)) {
        const char *copy = path_unused(cli->arena, arena_printf(cli->arena, "%s.old", path));
        const char *problem = file_replace(cli->arena, copy, old, (gssize)size);
        if (problem)
            return cli_fail(cli, "%s", problem);
        diag_remark(&cli->diag, NOWHERE, "the earlier %s is kept as %s", path, copy);
    }
    return output_write(cli, path, text);
}

static Status run(Cli *cli)
{
    ProjectSpec spec;
    Job job;
    const char *output = cli_text(cli, "output");
    if (output && language_of_path(output))
        return cli_usage_error(cli, "-o names the recipe to write, and %s is a source file",
                               output);
    Status status = cli_program(cli, &spec);
    if (status != STATUS_OK || (status = output_check(cli, "output")) != STATUS_OK)
        return status;
    if (cli_open_job(cli, &spec, &job) != STATUS_OK || !job_plan(&job, output ? output : "recipe"))
        return STATUS_FAILED;
    report_remarks(&job, &cli->diag);
    if (output)
        return save(cli, output, job.recipe_text);
    fputs(job.recipe_text, stdout);
    return STATUS_OK;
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
