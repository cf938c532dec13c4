/* whet apply: rewrites one file with passes or a recipe, without measuring. */
#include "cli/apply/apply.h"
#include "base/files.h"
#include "cli/output.h"
#include "cli/remembered.h"

static Status check_output(Cli *cli)
{
    const char *output = cli_text(cli, "output");
    if (output && cli_is_given(cli, "in-place"))
        return cli_usage_error(cli, "give -o or --in-place, not both");
    if (output && path_is_same_file(output, cli->operands.items[0]))
        return cli_usage_error(cli, "-o names the input; pass --in-place to overwrite it");
    return g_strcmp0(output, "-") == 0 ? STATUS_OK : output_check(cli, "output");
}

static Status check_call(Cli *cli)
{
    static const char *const needs[][2] = {
        {"set", "recipe"}, {"print-to", "print-after"}, {"build", "run"}, {"run", "build"}};
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++)
        if (cli_is_given(cli, needs[i][0]) && !cli_is_given(cli, needs[i][1]))
            return cli_usage_error(cli, "--%s needs --%s", needs[i][0], needs[i][1]);
    if (cli_is_given(cli, "json") && cli_is_given(cli, "print-after") &&
        !cli_is_given(cli, "print-to"))
        return cli_usage_error(cli, "with --json, --print-after needs --print-to");
    return check_output(cli);
}

typedef Status Step(Rewrite *rewrite);

/* A recipe may define passes, so with one the pass list is read after it has run. */
static Status run(Cli *cli)
{
    static Step *const with_recipe[] = {apply_read_input,
                                        apply_run_recipe,
                                        apply_parse_passes,
                                        apply_run_passes,
                                        apply_check_by_running,
                                        apply_deliver,
                                        NULL};
    static Step *const without[] = {apply_parse_passes,     apply_read_input, apply_run_passes,
                                    apply_check_by_running, apply_deliver,    NULL};
    Rewrite rewrite = {cli, .run.passes = pass_list_new(cli->arena)};
    Status status = check_call(cli);
    if (status != STATUS_OK)
        return status;
    if (!cli_settings(cli, &rewrite.settings))
        return STATUS_USAGE_ERROR;
    status = cli_recipe(cli, &rewrite.recipe) ? STATUS_OK : STATUS_FAILED;
    if (rewrite.recipe)
        remembered_supply_compiler(cli, recipe_options(cli->arena, rewrite.recipe));
    if (!cli_read_options(cli, &rewrite.options))
        return STATUS_USAGE_ERROR;
    rewrite.context = cli_pass_context(cli);
    for (Step *const *step = rewrite.recipe ? with_recipe : without; *step && status == STATUS_OK;
         step++)
        status = (*step)(&rewrite);
    return status;
}

static const CliOption options[] = {
    {"output", 'o', OPTION_TEXT, "OUT", .help = "write here instead of to standard output"},
    {"in-place", 0, OPTION_FLAG, .help = "overwrite the input"},
    {"marked", 0, OPTION_FLAG,
     .help = "write it as optimize does, for check, refresh and revert; on with a tuned recipe"},
    {"print-after", 0, OPTION_TEXTS, "PASS", .help = "print the file after this pass, or 'all'"},
    {"print-to", 0, OPTION_TEXT, "DIR", .help = "put each of those prints in a file of its own"},
    {"verify-each", 0, OPTION_FLAG, .help = "name a pass that breaks the code; always on"},
    {"bisect", 0, OPTION_FLAG, .help = "find the first pass that changes the program's output"},
    {0},
};

static const CliOption running_options[] = {
    {"with", 0, OPTION_TEXTS, "FILE",
     .help = "another source of the program; a header is read through the first"},
    {"args", 0, OPTION_TEXT, "ARGS", .help = "to run the program: its arguments, as one argument"},
    {"build", 0, OPTION_TEXT, "CMD", .help = "to run the program: your own build command"},
    {"run", 0, OPTION_TEXT, "CMD", .help = "with --build: the command that runs the program"},
    {"tolerance", 0, OPTION_NUMBER, "SHARE", "let printed numbers differ by this share", .most = 1},
    CLI_UNCONFINED_OPTION,
    {0},
};

const CliCommand command_apply = {
    .name = "apply",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "rewrite a file with passes or a recipe, without measuring",
    .description = "A bare pass name means: with default arguments, wherever it is legal. Every\n"
                   "pass also takes routine=, line=, label=, around= and loop=. A recipe runs\n"
                   "before any passes. With neither, the input comes back as it is. The program\n"
                   "is run only for --bisect, and to check a pass that a recipe defines.",
    .example = "whet apply product.c --passes 'interchange,tile(size=32)' -o fast.c\n"
               "whet apply product.c --recipe whet-out/recipe.lua --set product.rows=64",
    .options = {cli_pass_list_options, cli_recipe_options, cli_set_options, options,
                cli_compile_options, cli_pass_options, running_options, cli_json_options},
    .run = run,
};
