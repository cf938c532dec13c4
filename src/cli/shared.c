/* Groups of options that several commands take. */
#include "cli/shared.h"

#include "base/suggest.h"
#include "base/wordlist.h"
#include "cli/marked/files.h"
#include "driver/table.h"
#include "lang/linker.h"
#include "project/compare.h"

#include <string.h>

const CliOption cli_compile_options[] = {
    {"cc", 0, OPTION_TEXT, "CC", .help = "the compiler"},
    {"flags", 0, OPTION_TEXT, "FLAGS", .help = "the compiler's flags, as one argument"},
    {0},
};

const CliOption cli_pass_options[] = {
    {"threads", 0, OPTION_INTEGER, "N", "allow up to N OpenMP threads", .least = 1, .most = 4096},
    {"reassociate", 0, OPTION_FLAG, .help = "allow sums to be reordered, which changes rounding"},
    {"no-compile", 0, OPTION_FLAG, .help = "for MATLAB: hand back .m files only, and no C"},
    {"fast-math", 0, OPTION_FLAG,
     .help = "that, and vector library functions, reciprocals and cheaper powers"},
    {0},
};

const CliOption cli_pass_list_options[] = {
    {"passes", 'p', OPTION_TEXTS, "LIST", .help = "passes to apply, in order: 'a,b(size=32)'"},
    {"passes-file", 0, OPTION_TEXTS, "FILE", .help = "a file of passes, one a line, applied first"},
    {0},
};

const CliOption cli_recipe_options[] = {
    {"recipe", 0, OPTION_TEXT, "FILE",
     .help = "a Lua recipe, or the name of one that ships with whet"},
    {"trust-recipe", 0, OPTION_FLAG, .help = "let the recipe use files and run programs"},
    {"profile", 0, OPTION_TEXT, "FILE",
     .help = "for the recipe to ask: from 'whet profile --json'"},
    {0},
};

const CliOption cli_set_options[] = {
    {"set", 0, OPTION_TEXTS, "NAME=VALUE", .help = "fix a recipe's parameter; may be repeated"},
    {0},
};

const CliOption cli_json_options[] = {
    {"json", 0, OPTION_FLAG, .help = "print the result as JSON"},
    {0},
};

bool cli_words(Cli *cli, const char *name, StringList *words)
{
    const char *text = cli_text(cli, name);
    if (wordlist_split(cli->arena, text, words))
        return true;
    cli_usage_error(cli, "--%s has a quote or a backslash that is not closed: %s", name, text);
    return false;
}

bool cli_read_options(Cli *cli, ReadOptions *options)
{
    *options = (ReadOptions){.compiler = cli_text(cli, "cc")};
    return cli_words(cli, "flags", &options->flags);
}

Unit *cli_read_unit(Cli *cli, ReadOptions *options)
{
    const CompiledFile own = {cli->operands.items[0], options};
    options->other_sources = cli_texts(cli, "with");
    CompiledFiles all = {0};
    VECTOR_PUSH(cli->arena, &all, own);
    for (int i = 0; i < options->other_sources.count; i++) {
        const char *path = options->other_sources.items[i];
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            cli_fail(cli, "--with: there is no file %s", path);
            return NULL;
        }
        VECTOR_PUSH(cli->arena, &all, (CompiledFile){path, options});
    }
    marked_warn(cli, &(StringList){cli->operands.items, 1, 0});
    Unit *unit = language_read(cli->arena, own.path, options, &cli->diag);
    if (unit && unit->language->note_callers)
        unit->language->note_callers(unit);
    if (unit)
        linker_attach(unit, own, &all);
    return unit;
}

PassContext cli_pass_context(const Cli *cli)
{
    PassContext context = pass_context_new(cli->arena);
    context.keeps_language = cli_is_given(cli, "no-compile");
    context.has_fast_math = cli_is_given(cli, "fast-math");
    context.may_reassociate = context.has_fast_math || cli_is_given(cli, "reassociate");
    context.threads = (int)cli_integer(cli, "threads");
    return context;
}

static bool has_given(const Cli *cli, const char *name)
{
    return cli_option(cli, name) && cli_is_given(cli, name);
}

Tolerance cli_tolerance(const Cli *cli)
{
    const bool may_round = has_given(cli, "reassociate") || has_given(cli, "fast-math");
    Tolerance tolerance = may_round ? TOLERANCE_REORDERED : (Tolerance){0};
    if (has_given(cli, "tolerance"))
        tolerance.relative = cli_number(cli, "tolerance");
    if (has_given(cli, "absolute-tolerance"))
        tolerance.absolute = cli_number(cli, "absolute-tolerance");
    return tolerance;
}

Status cli_pass_calls(Cli *cli, const PassList *known, PassCalls *calls)
{
    StringList files = cli_texts(cli, "passes-file"), lists = cli_texts(cli, "passes");
    for (int i = 0; i < files.count; i++) {
        const char *problem = NULL;
        const Source *source = source_load(cli->arena, files.items[i], &problem);
        if (!source)
            return cli_fail(cli, "cannot read %s: %s", files.items[i], problem);
        if (!pass_calls_parse(cli->arena, source, known, calls, &cli->diag))
            return STATUS_USAGE_ERROR;
    }
    for (int i = 0; i < lists.count; i++) {
        const char *text = lists.items[i];
        const Source *source = source_new(cli->arena, "--passes", text, (int)strlen(text));
        if (!pass_calls_parse(cli->arena, source, known, calls, &cli->diag))
            return STATUS_USAGE_ERROR;
    }
    return STATUS_OK;
}

bool cli_recipe(Cli *cli, Recipe **recipe)
{
    const char *path = cli_text(cli, "recipe"), *problem = NULL;
    *recipe = NULL;
    if (!path)
        return true;
    const Source *source = source_load(cli->arena, path, &problem);
    if (!source && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        source = recipe_shipped(cli->arena, path);
    StringList shipped = recipe_shipped_names(cli->arena);
    if (source)
        *recipe = recipe_load(cli->arena, source, &cli->diag);
    else
        cli_fail(cli, "cannot read %s: %s%s", path, problem,
                 suggest_hint(cli->arena, path, &shipped));
    if (*recipe && cli_is_given(cli, "trust-recipe"))
        recipe_trust(*recipe);
    const char *profile = *recipe ? cli_text(cli, "profile") : NULL;
    problem = profile ? recipe_load_profile(cli->arena, *recipe, profile) : NULL;
    if (problem)
        cli_fail(cli, "cannot read %s: %s", profile, problem);
    return *recipe && !problem;
}

bool cli_settings(Cli *cli, Settings *settings)
{
    StringList texts = cli_texts(cli, "set");
    *settings = (Settings){0};
    for (int i = 0; i < texts.count; i++) {
        const char *text = texts.items[i], *sign = strchr(text, '=');
        if (!sign || sign == text) {
            cli_usage_error(cli, "--set takes NAME=VALUE, not '%s'", text);
            return false;
        }
        const char *name = arena_strndup(cli->arena, text, (size_t)(sign - text));
        VECTOR_PUSH(cli->arena, settings, (Setting){name, sign + 1});
    }
    return true;
}

void cli_print_json(json_t *value)
{
    json_dumpf(value, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    putchar('\n');
    json_decref(value);
}
