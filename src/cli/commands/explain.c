/* whet explain: how MATLAB or Octave runs each statement. */
#include "base/files.h"
#include "cli/marked/files.h"
#include "cli/output.h"
#include "cli/shared.h"
#include "profile/meter/meter.h"
#include "project/interpreted.h"
#include "report/explain/chains.h"

static const CliOption options[] = {
    {"model", 0, OPTION_TEXT, "NAME",
     .help = "matlab-r2018b, octave or a model file; by default the engine's"},
    {"no-run", 0, OPTION_FLAG, .help = "do not run the file to time its statements"},
    {"timeout", 0, OPTION_NUMBER, "SECONDS", "the limit for that run", "60", 0.001, 1e7},
    {"trees", 0, OPTION_FLAG, .help = "also draw each instruction tree before its blocks merge"},
    {"html", 0, OPTION_TEXT, "FILE", .help = "also write a page with the chains and the trees"},
    {"check", 0, OPTION_FLAG, .help = "run the file, and compare each chain with what is measured"},
    {"calibrate", 0, OPTION_FLAG, .help = "deduce the model by running probes in the engine"},
    {"output", 'o', OPTION_TEXT, "FILE", .help = "where --calibrate saves the model"},
    {"engine", 0, OPTION_TEXT, "PROGRAM",
     .help = "what runs the file; by default octave-cli, or matlab if only that is installed"},
    CLI_UNCONFINED_OPTION,
    {0},
};

static bool is_installed(const char *program)
{
    g_autofree char *path = g_find_program_in_path(program);
    return path != NULL;
}

static MeterEngine engine_of(const Cli *cli)
{
    const char *usual =
        !is_installed("octave-cli") && is_installed("matlab") ? "matlab" : "octave-cli";
    return (MeterEngine){cli_is_given(cli, "engine") ? cli_text(cli, "engine") : usual,
                         cli_is_given(cli, "unconfined")};
}

static const char *choose_model(Cli *cli, EngineModel *model)
{
    const char *name = cli_text(cli, "model"), *engine = engine_of(cli).program;
    if (cli_is_given(cli, "calibrate"))
        return meter_calibrate(cli->arena, engine_of(cli), model, &cli->diag);
    bool runs_octave =
        (cli_is_given(cli, "engine") || is_installed(engine)) && !interpreted_by_matlab(engine);
    return engine_model_load(cli->arena,
                             name          ? name
                             : runs_octave ? "octave"
                                           : "matlab-r2018b",
                             model);
}

static const char *save_model(Arena *arena, const EngineModel *model, const char *path)
{
    json_t *json = engine_model_json(model);
    const char *text = arena_defer(arena, json_dumps(json, JSON_INDENT(2)), free);
    json_decref(json);
    return file_replace(arena, path, arena_printf(arena, "%s\n", text), -1);
}

/* The explanation is of use without times too. */
static Clocking time_statements(Cli *cli, const Unit *unit)
{
    const MeterEngine engine = engine_of(cli);
    if (cli_is_given(cli, "no-run"))
        return (Clocking){0};
    const Clocking clocking =
        is_installed(engine.program)
            ? clock_unit(cli->arena, engine, unit, cli_number(cli, "timeout"))
            : (Clocking){.problem =
                             arena_printf(cli->arena, "%s is not installed", engine.program)};
    if (clocking.problem)
        diag_remark(&cli->diag, NOWHERE, "the statements are not ranked by time, as %s",
                    clocking.problem);
    return clocking;
}

static Status explain(Cli *cli, const EngineModel *model)
{
    marked_warn(cli, &(StringList){cli->operands.items, 1, 0});
    Unit *unit = language_read(cli->arena, cli->operands.items[0], &(ReadOptions){0}, &cli->diag);
    if (!unit)
        return STATUS_FAILED;
    ChainReport report = {model, explain_unit(model, unit), cli_is_given(cli, "check"),
                          cli_is_given(cli, "trees"), .clocking = time_statements(cli, unit)};
    if (process_is_interrupted())
        return cli_fail(cli, "interrupted");
    PassContext context = pass_context_new(cli->arena);
    context.keeps_language = interpreted_by_matlab(engine_of(cli).program);
    report.ranking = ranking_make(&context, unit, &report.clocking);
    if (report.was_checked &&
        !meter_check(cli->arena, engine_of(cli), unit, &report.explanation, &cli->diag))
        return STATUS_FAILED;
    if (cli_is_given(cli, "json"))
        cli_print_json(chains_json(cli->arena, &report));
    else
        chains_print(cli->arena, &report, stdout);
    const char *page = cli_text(cli, "html");
    return page ? output_write(cli, page, chains_page(cli->arena, &report, unit->source->path))
                : STATUS_OK;
}

static Status run(Cli *cli)
{
    bool calibrates = cli_is_given(cli, "calibrate"), has_file = cli->operands.count > 0;
    if (has_file ? !g_str_has_suffix(cli->operands.items[0], ".m")
                 : !calibrates || cli_is_given(cli, "check") || cli_is_given(cli, "html"))
        return cli_usage_error(cli, "give a .m file to explain");
    if (calibrates ? cli_is_given(cli, "model") : cli_is_given(cli, "output"))
        return cli_usage_error(cli, "give either --model, or --calibrate with its --output");
    const Status status = output_check(cli, "output html");
    if (status != STATUS_OK)
        return status;
    if (calibrates || cli_is_given(cli, "check") || !cli_is_given(cli, "no-run"))
        process_catch_interrupts();
    EngineModel model;
    const char *problem = choose_model(cli, &model);
    if (!problem && cli_is_given(cli, "output"))
        problem = save_model(cli->arena, &model, cli_text(cli, "output"));
    if (problem)
        return cli_fail(cli, "%s", problem);
    if (!has_file)
        cli_print_json(engine_model_json(&model));
    return has_file ? explain(cli, &model) : STATUS_OK;
}

const CliCommand command_explain = {
    .name = "explain",
    .operands = "[FILE.m]",
    .most_operands = 1,
    .summary = "rank a MATLAB file's statements by time, and say why they are slow",
    .description =
        "Runs the file once, and says what slows each loop. Then shows each assignment's "
        "chain of slice copies and instruction blocks, and the slices that keep blocks apart.",
    .example = "whet explain filter.m --model octave\n"
               "whet explain --calibrate -o mine.json",
    .options = {options, cli_json_options},
    .run = run,
};
