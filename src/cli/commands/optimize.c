/* whet optimize: profile, plan, tune and report. */
#include "cli/tuning.h"

static const CliOption options[] = {
    {"fdo", 0, OPTION_FLAG, .help = "last, give the compiler a profile of the rewritten program"},
    {"patch-only", 0, OPTION_FLAG, .help = "search no build settings, and measure no opt-ins"},
    {0},
};

static Status run(Cli *cli)
{
    return cli_tune(cli, NULL);
}

const CliCommand command_optimize = {
    .name = "optimize",
    .operands = "[FILE...]",
    .most_operands = CLI_ANY,
    .summary = "make a program faster, and hand back its source",
    .description =
        "Finds the loops that take the time, tries rewrites of them on the program's own "
        "data, and keeps those that give the same result sooner. Then finds the build settings "
        "that add to the gain, and measures what the opt-ins would. Files are compiled with "
        "-O3 -march=native -fopenmp-simd unless --flags has an -O of its own. Your files "
        "change only with --in-place. Ctrl-C keeps the best so far.",
    .example = "whet optimize solver.c --args 2000\n"
               "whet optimize --build make --run './app input.dat'",
    .options = {cli_compile_options, cli_program_options, cli_tune_options, cli_tuning_options,
                options, cli_path_options, cli_pass_options, cli_set_options, cli_json_options},
    .run = run,
};
