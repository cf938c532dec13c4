/* whet tune: search a recipe's parameters. */
#include "cli/bundled.h"
#include "cli/tuning.h"

static Status run(Cli *cli)
{
    Recipe *recipe = NULL;
    if (!cli_is_given(cli, "recipe") && cli_has_bundle(cli))
        return cli_tune(cli, NULL);
    if (!cli_is_given(cli, "recipe"))
        return cli_usage_error(cli, "give a recipe with --recipe; `whet plan` writes one");
    return cli_recipe(cli, &recipe) ? cli_tune(cli, recipe) : STATUS_FAILED;
}

const CliCommand command_tune = {
    .name = "tune",
    .operands = "[FILE... | BUNDLE]",
    .most_operands = CLI_ANY,
    .summary = "search a recipe's parameters on a program",
    .description = "As optimize, with a recipe that you have written or edited. A bundle brings "
                   "its own; its sources are read again, which for C and C++ needs libclang.",
    .example = "whet tune solver.c --recipe solver.lua --budget 300",
    .options = {cli_recipe_options, cli_compile_options, cli_program_options, cli_tune_options,
                cli_tuning_options, cli_pass_options, cli_set_options, cli_json_options},
    .run = run,
};
