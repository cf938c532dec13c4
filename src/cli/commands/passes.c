/* whet passes: lists the passes, or describes some. */
#include "cli/shared.h"
#include "driver/manual.h"

static json_t *parameter_json(const PassParameter *parameter)
{
    static const char *const kinds[] = {[ARGUMENT_INTEGER] = "integer",
                                        [ARGUMENT_INTEGERS] = "integers",
                                        [ARGUMENT_SWITCH] = "switch",
                                        [ARGUMENT_CHOICE] = "choice",
                                        [ARGUMENT_TEXT] = "text"};
    json_t *entry =
        json_pack("{s:s, s:s, s:s?, s:s?}", "name", parameter->name, "kind", kinds[parameter->kind],
                  "default", parameter->fallback, "help", parameter->help);
    if (parameter->kind == ARGUMENT_INTEGER || parameter->kind == ARGUMENT_INTEGERS) {
        json_object_set_new(entry, "least", json_integer(parameter->least));
        json_object_set_new(entry, "most", json_integer(parameter->most));
    } else if (parameter->kind == ARGUMENT_CHOICE) {
        g_auto(GStrv) words = g_strsplit(parameter->choices, "|", -1);
        json_t *choices = json_array();
        for (char **word = words; *word; word++)
            json_array_append_new(choices, json_text(*word));
        json_object_set_new(entry, "choices", choices);
    }
    return entry;
}

static void print_json(const PassList *passes)
{
    json_t *list = json_array();
    for (int i = 0; i < passes->count; i++) {
        const Pass *pass = passes->items[i];
        json_t *parameters = json_array();
        for (int k = 0; k < pass_parameter_count(pass); k++)
            json_array_append_new(parameters, parameter_json(&pass->parameters[k]));
        json_array_append_new(list, json_pack("{s:s, s:o, s:s, s:b, s:o}", "name", pass->name,
                                              "summary", json_text(pass->summary), "reach",
                                              manual_reach(pass->reach), "proven",
                                              pass->propose != NULL, "parameters", parameters));
    }
    cli_print_json(json_pack("{s:i, s:o}", "version", 1, "passes", list));
}

static void print_text(const Cli *cli, const PassList *passes)
{
    GString *out = arena_string(cli->arena);
    if (cli_is_given(cli, "markdown"))
        manual_page(cli->arena, passes, out);
    for (int i = 0; i < passes->count && !cli_is_given(cli, "markdown"); i++) {
        const Pass *pass = passes->items[i];
        if (cli->operands.count)
            manual_entry(cli->arena, pass, g_string_append(out, i ? "\n" : ""));
        else
            g_string_append_printf(out, "%-20s %s\n", pass->name, pass->summary);
    }
    fputs(out->str, stdout);
}

/* A recipe is run on no code, to learn the passes that it defines. */
static bool list_known(Cli *cli, PassList *known)
{
    Recipe *recipe = NULL;
    *known = pass_list_new(cli->arena);
    if (!cli_recipe(cli, &recipe))
        return false;
    if (!recipe)
        return true;
    PassContext context = pass_context_new(cli->arena);
    RecipeRun run = recipe_run(cli->arena, recipe, &context, &(UnitList){0}, NULL, NULL);
    *known = run.passes;
    if (run.error)
        cli_fail(cli, "%s", run.error);
    return !run.error;
}

static Status run(Cli *cli)
{
    PassList known, named = {0};
    if (!list_known(cli, &known))
        return STATUS_FAILED;
    for (int i = 0; i < cli->operands.count; i++) {
        const char *name = cli->operands.items[i];
        const Pass *pass = pass_list_find(&known, name);
        if (!pass)
            return cli_usage_error(cli, "%s", pass_list_unknown(cli->arena, &known, name));
        VECTOR_PUSH(cli->arena, &named, pass);
    }
    if (cli_is_given(cli, "json"))
        print_json(named.count ? &named : &known);
    else
        print_text(cli, named.count ? &named : &known);
    return STATUS_OK;
}

static const CliOption options[] = {
    {"markdown", 0, OPTION_FLAG, .help = "print the whole reference as Markdown"},
    {0},
};

const CliCommand command_passes = {
    .name = "passes",
    .operands = "[PASS...]",
    .most_operands = CLI_ANY,
    .summary = "list the passes, one a line, or describe those named",
    .description = "With --recipe, the passes that the recipe defines are listed too.",
    .example = "whet passes\nwhet passes tile",
    .options = {options, cli_recipe_options, cli_json_options},
    .run = run,
};
