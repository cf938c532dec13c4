/* whet apply: rewrites one file with passes or a recipe, without measuring. */
#include "base/files.h"
#include "base/in_place.h"
#include "base/ledger.h"
#include "cli/output.h"
#include "cli/shared.h"
#include "driver/driver.h"
#include "il/facts.h"
#include "job/bisect.h"

#include <string.h>

/* The file after a recipe or after one pass. */
typedef struct {
    int number; /* of the pass in the list, from 1; 0 for the recipe */
    const char *name;
} Stage;

typedef struct {
    Cli *cli;
    PassContext context;
    Settings settings;
    Recipe *recipe; /* may be NULL */
    ReadOptions options;
    Unit *unit;
    RecipeRun run;
    PassCalls calls;
    PassLog log;          /* of the calls */
    VECTOR(Stage) stages; /* with --bisect, those that changed the text */
    StringList texts;     /* one for each of those */
    Bisection bisection;
} Rewrite;

static bool has_value(const Cli *cli, const char *option, const char *value)
{
    StringList values = cli_texts(cli, option);
    for (int i = 0; i < values.count; i++)
        if (strcmp(values.items[i], value) == 0)
            return true;
    return false;
}

static Status parse_passes(Rewrite *rewrite)
{
    Cli *cli = rewrite->cli;
    Status status = cli_pass_calls(cli, &rewrite->run.passes, &rewrite->calls);
    StringList wanted = cli_texts(cli, "print-after");
    for (int i = 0; status == STATUS_OK && i < wanted.count; i++) {
        const char *name = wanted.items[i];
        bool is_listed = !strcmp(name, "all") || (rewrite->recipe && !strcmp(name, "recipe"));
        for (int k = 0; k < rewrite->calls.count; k++)
            is_listed |= strcmp(rewrite->calls.items[k].pass->name, name) == 0;
        if (!is_listed)
            status =
                cli_wrong_call(cli, "--print-after: %s",
                               pass_list_find(&rewrite->run.passes, name)
                                   ? arena_printf(cli->arena, "%s is not in the list", name)
                                   : pass_list_unknown(cli->arena, &rewrite->run.passes, name));
    }
    return status;
}

static Status read_input(Rewrite *rewrite)
{
    rewrite->unit = cli_read_unit(rewrite->cli, &rewrite->options);
    return rewrite->unit ? STATUS_OK : STATUS_FAILED;
}

static const char *current_text(const Rewrite *rewrite)
{
    Unit *noted = unit_fork(rewrite->cli->arena, rewrite->unit);
    pass_log_annotate_unit(&rewrite->log, noted);
    return language_print(rewrite->cli->arena, noted)->str;
}

static Status print_stage(const Rewrite *rewrite, Stage stage)
{
    Cli *cli = rewrite->cli;
    const char *folder = cli_text(cli, "print-to"), *text = current_text(rewrite);
    const char *name = arena_printf(cli->arena, "%02d-%s-%s", stage.number, stage.name,
                                    path_name(rewrite->unit->source->path));
    if (folder) {
        Delivery delivery = {.folder = folder, .keeps_others = true};
        delivery_add(cli->arena, &delivery, name, text);
        const char *problem = ledger_write(cli->arena, &delivery);
        return problem ? cli_fail(cli, "%s", problem) : STATUS_OK;
    }
    diag_remark(&cli->diag, NOWHERE, "the file after step %d, %s:", stage.number, stage.name);
    fputs(text, stdout);
    fflush(stdout);
    return STATUS_OK;
}

static Status end_stage(Rewrite *rewrite, Stage stage, bool has_changed)
{
    Cli *cli = rewrite->cli;
    if (has_changed && cli_is_given(cli, "bisect")) {
        const char *text = current_text(rewrite);
        VECTOR_PUSH(cli->arena, &rewrite->stages, stage);
        VECTOR_PUSH(cli->arena, &rewrite->texts, text);
    }
    if (has_value(cli, "print-after", "all") || has_value(cli, "print-after", stage.name))
        return print_stage(rewrite, stage);
    return STATUS_OK;
}

static Status run_recipe(Rewrite *rewrite)
{
    Cli *cli = rewrite->cli;
    RecipeRun *run = &rewrite->run;
    *run = recipe_run(cli->arena, rewrite->recipe, &rewrite->context,
                      &(UnitList){&rewrite->unit, 1, 0}, &rewrite->settings, NULL);
    recipe_print_messages(run, &cli->diag);
    const char *unused =
        run->error ? NULL : recipe_unused_setting(cli->arena, run, &rewrite->settings);
    if (unused)
        return cli_wrong_call(cli, "%s", unused);
    for (int i = 0; i < run->nests.count; i++)
        pass_log_print(&run->nests.items[i].log, 0, &cli->diag);
    if (run->error)
        return cli_fail(cli, "%s", run->error);
    const char *wishes = recipe_describe_build(cli->arena, &run->build);
    if (wishes)
        diag_remark(&cli->diag, NOWHERE, "the recipe asks for %s", wishes);
    return STATUS_OK;
}

static Status run_passes(Rewrite *rewrite)
{
    Status status = STATUS_OK;
    if (rewrite->recipe)
        status = end_stage(rewrite, (Stage){0, "recipe"}, unit_is_changed(rewrite->unit));
    for (int i = 0; status == STATUS_OK && i < rewrite->calls.count; i++) {
        const PassCall *call = &rewrite->calls.items[i];
        int first = rewrite->log.events.count;
        int fired = pass_apply_unit(&rewrite->context, call, rewrite->unit, &rewrite->log, NULL);
        pass_log_print(&rewrite->log, first, &rewrite->cli->diag);
        status = rewrite->log.fault ? cli_fail(rewrite->cli, "%s", rewrite->log.fault)
                                    : end_stage(rewrite, (Stage){i + 1, call->pass->name}, fired);
    }
    facts_report(rewrite->unit, &rewrite->cli->diag);
    return status;
}

static bool read_program(const Rewrite *rewrite, ProjectSpec *spec)
{
    Cli *cli = rewrite->cli;
    *spec = (ProjectSpec){.build = cli_text(cli, "build"),
                          .run = cli_text(cli, "run"),
                          .tolerance = cli_tolerance(cli),
                          .threads = rewrite->context.threads,
                          .is_unconfined = cli_is_given(cli, "unconfined")};
    if (!spec->build) {
        spec->files = cli_texts(cli, "with");
        const char *path = cli->operands.items[0];
        if (!g_str_has_prefix(strrchr(path, '.'), ".h"))
            VECTOR_PUSH(cli->arena, &spec->files, path);
        spec->compiler = rewrite->options.compiler;
        spec->flags = rewrite->options.flags;
        spec->flags.capacity = 0;
        for (int i = 0; i < rewrite->run.build.flags.count; i++)
            VECTOR_PUSH(cli->arena, &spec->flags, rewrite->run.build.flags.items[i]);
        for (int i = 0; i < rewrite->run.build.libraries.count; i++)
            VECTOR_PUSH(cli->arena, &spec->flags, rewrite->run.build.libraries.items[i]);
    }
    process_catch_interrupts();
    return cli_words(cli, "args", &spec->arguments);
}

static Status bisect(Rewrite *rewrite)
{
    Cli *cli = rewrite->cli;
    ProjectSpec spec;
    if (!read_program(rewrite, &spec))
        return STATUS_WRONG_CALL;
    rewrite->bisection =
        bisect_texts(cli->arena, &spec, cli->operands.items[0], &rewrite->texts, &cli->diag);
    if (rewrite->bisection.error)
        return cli_fail(cli, "cannot bisect: %s", rewrite->bisection.error);
    if (!rewrite->bisection.is_telling)
        diag_warning(&cli->diag, NOWHERE,
                     "the program prints no numbers that stay the same from run to run, so this "
                     "shows little");
    return STATUS_OK;
}

static bool is_unproven(const Rewrite *rewrite)
{
    bool is = false;
    for (int i = 0; i < rewrite->run.nests.count; i++)
        is |= rewrite->run.nests.items[i].is_unproven;
    for (int i = 0; i < rewrite->log.events.count; i++)
        is |=
            !rewrite->log.events.items[i].refusal && !pass_find(rewrite->log.events.items[i].pass);
    return is;
}

/* Nothing has proven a pass that a recipe wrote, so its result is run against the original. */
static Status check_by_running(Rewrite *rewrite)
{
    Cli *cli = rewrite->cli;
    ProjectSpec spec;
    if (cli_is_given(cli, "bisect"))
        return bisect(rewrite);
    if (!is_unproven(rewrite))
        return STATUS_OK;
    if (!read_program(rewrite, &spec))
        return STATUS_WRONG_CALL;
    const char *text = current_text(rewrite);
    Bisection found = bisect_texts(cli->arena, &spec, cli->operands.items[0],
                                   &(StringList){&text, 1, 0}, &(Diag){0});
    if (process_is_interrupted())
        return cli_fail(cli, "interrupted");
    if (found.difference)
        return cli_fail(cli, "an unproven pass changed what the program does: %s",
                        found.difference);
    if (found.error || !found.is_telling)
        diag_warning(&cli->diag, NOWHERE,
                     "the unproven passes are not checked, because %s; say how to run the program "
                     "with --with and --args, or use 'whet tune'",
                     found.error
                         ? found.error
                         : "the program prints no numbers that stay the same from run to run");
    else
        diag_remark(&cli->diag, NOWHERE, "ran the program: the unproven passes keep its output");
    return STATUS_OK;
}

static void add_events(json_t *steps, json_t *refusals, const PassLog *log)
{
    for (int i = 0; i < log->events.count; i++) {
        const PassEvent *event = &log->events.items[i];
        json_t *entry =
            json_pack("{s:s, s:i, s:o}", "pass", event->pass, "line", span_line(event->span),
                      event->refusal ? "message" : "summary", json_text(event->message));
        if (event->refusal)
            json_object_set_new(entry, "code", json_text(event->refusal->code));
        else
            json_object_set_new(entry, "proven", json_boolean(pass_find(event->pass)));
        json_array_append_new(event->refusal ? refusals : steps, entry);
    }
}

static json_t *culprit_json(const Rewrite *rewrite)
{
    if (!rewrite->bisection.difference)
        return NULL;
    Stage stage = rewrite->stages.items[rewrite->bisection.first];
    return json_pack("{s:i, s:s, s:o}", "step", stage.number, "pass", stage.name, "difference",
                     json_text(rewrite->bisection.difference));
}

static void print_json(const Rewrite *rewrite, const char *text)
{
    json_t *steps = json_array(), *refusals = json_array(), *parameters = json_object();
    for (int i = 0; i < rewrite->run.nests.count; i++)
        add_events(steps, refusals, &rewrite->run.nests.items[i].log);
    add_events(steps, refusals, &rewrite->log);
    for (int i = 0; i < rewrite->run.parameters.count; i++) {
        const Parameter *parameter = &rewrite->run.parameters.items[i];
        g_autofree char *name = g_utf8_make_valid(parameter->name, -1);
        json_object_set_new(parameters, name, json_text(parameter->value));
    }
    cli_print_json(json_pack("{s:i, s:o, s:b, s:o, s:o, s:o, s:o, s:o*, s:o*}", "version", 1,
                             "file", json_text(rewrite->unit->source->path), "changed",
                             unit_is_changed(rewrite->unit), "steps", steps, "refusals", refusals,
                             "parameters", parameters, "assumptions", facts_json(rewrite->unit),
                             "culprit", culprit_json(rewrite), "source",
                             text ? json_text(text) : NULL));
}

static void print_bisection(const Rewrite *rewrite)
{
    if (!rewrite->bisection.difference) {
        puts("No pass changes what the program does.");
        return;
    }
    Stage stage = rewrite->stages.items[rewrite->bisection.first];
    printf("Step %d, %s, is the first to change what the program does:\n%s\n", stage.number,
           stage.name, rewrite->bisection.difference);
}

static Status save(const Rewrite *rewrite, const char *path, const char *text)
{
    Cli *cli = rewrite->cli;
    if (!cli_is_given(cli, "in-place"))
        return output_write(cli, path, text);
    const FileEdit edit = {path, rewrite->unit->source->text, text};
    const char *problem =
        unit_is_changed(rewrite->unit) ? in_place_edit(cli->arena, &edit, 1) : NULL;
    return problem ? cli_fail(cli, "%s", problem) : STATUS_OK;
}

static Status deliver(Rewrite *rewrite)
{
    Cli *cli = rewrite->cli;
    const char *text = current_text(rewrite);
    bool is_in_place = cli_is_given(cli, "in-place"), is_wrong = rewrite->bisection.difference;
    const char *output = is_in_place ? cli->operands.items[0] : cli_text(cli, "output");
    if (output && strcmp(output, "-") == 0)
        output = NULL;
    if (output && !is_wrong && save(rewrite, output, text) != STATUS_OK)
        return STATUS_FAILED;
    bool has_printed = cli_is_given(cli, "print-after") && !cli_is_given(cli, "print-to");
    if (cli_is_given(cli, "json"))
        print_json(rewrite, output || is_wrong ? NULL : text);
    else if (cli_is_given(cli, "bisect"))
        print_bisection(rewrite);
    else if (!output && !has_printed)
        fputs(text, stdout);
    return is_wrong ? STATUS_FAILED : STATUS_OK;
}

static Status check_output(Cli *cli)
{
    const char *output = cli_text(cli, "output");
    if (output && cli_is_given(cli, "in-place"))
        return cli_wrong_call(cli, "give -o or --in-place, not both");
    if (output && path_is_same_file(output, cli->operands.items[0]))
        return cli_wrong_call(cli, "-o names the input; pass --in-place to overwrite it");
    return g_strcmp0(output, "-") == 0 ? STATUS_OK : output_check(cli, "output");
}

static Status check_call(Cli *cli)
{
    static const char *const needs[][2] = {
        {"set", "recipe"}, {"print-to", "print-after"}, {"build", "run"}, {"run", "build"}};
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++)
        if (cli_is_given(cli, needs[i][0]) && !cli_is_given(cli, needs[i][1]))
            return cli_wrong_call(cli, "--%s needs --%s", needs[i][0], needs[i][1]);
    if (cli_is_given(cli, "json") && cli_is_given(cli, "print-after") &&
        !cli_is_given(cli, "print-to"))
        return cli_wrong_call(cli, "with --json, --print-after needs --print-to");
    return check_output(cli);
}

typedef Status Step(Rewrite *rewrite);

/* A recipe may define passes, so with one the pass list is read after it has run. */
static Status run(Cli *cli)
{
    static Step *const with_recipe[] = {read_input,       run_recipe, parse_passes, run_passes,
                                        check_by_running, deliver,    NULL};
    static Step *const without[] = {parse_passes,     read_input, run_passes,
                                    check_by_running, deliver,    NULL};
    Rewrite rewrite = {cli, cli_pass_context(cli), .run.passes = pass_list_new(cli->arena)};
    Status status = check_call(cli);
    if (status != STATUS_OK)
        return status;
    if (!cli_settings(cli, &rewrite.settings) || !cli_read_options(cli, &rewrite.options))
        return STATUS_WRONG_CALL;
    status = cli_recipe(cli, &rewrite.recipe) ? STATUS_OK : STATUS_FAILED;
    for (Step *const *step = rewrite.recipe ? with_recipe : without; *step && status == STATUS_OK;
         step++)
        status = (*step)(&rewrite);
    return status;
}

static const CliOption options[] = {
    {"output", 'o', OPTION_TEXT, "OUT", .help = "write here instead of to standard output"},
    {"in-place", 0, OPTION_FLAG, .help = "overwrite the input"},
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
