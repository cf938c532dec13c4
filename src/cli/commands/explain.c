/* whet explain: how MATLAB or Octave runs each statement. */
#include "base/files.h"
#include "cli/output.h"
#include "cli/shared.h"
#include "profile/meter/meter.h"
#include "project/interpreted.h"
#include "report/chains.h"

static const CliOption options[] = {
    {"model", 0, OPTION_TEXT, "NAME",
     .help = "matlab-r2018b, octave or a model file; by default the first, or with --check the "
             "engine's"},
    {"trees", 0, OPTION_FLAG, .help = "also draw each instruction tree before its blocks merge"},
    {"html", 0, OPTION_TEXT, "FILE", .help = "also write a page with the chains and the trees"},
    {"check", 0, OPTION_FLAG, .help = "run the file, and compare each chain with what is measured"},
    {"calibrate", 0, OPTION_FLAG, .help = "deduce the model by running probes in the engine"},
    {"output", 'o', OPTION_TEXT, "FILE", .help = "where --calibrate saves the model"},
    {"engine", 0, OPTION_TEXT, "PROGRAM", "what --check and --calibrate run",
     .fallback = "octave-cli"},
    CLI_UNCONFINED_OPTION,
    {0},
};

static MeterEngine engine_of(const Cli *cli)
{
    return (MeterEngine){cli_text(cli, "engine"), cli_is_given(cli, "unconfined")};
}

static const char *choose_model(Cli *cli, EngineModel *model)
{
    const char *name = cli_text(cli, "model"), *engine = cli_text(cli, "engine");
    if (cli_is_given(cli, "calibrate"))
        return meter_calibrate(cli->arena, engine_of(cli), model, &cli->diag);
    bool runs_octave = cli_is_given(cli, "check") && !interpreted_by_matlab(engine);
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

static Status explain(Cli *cli, const EngineModel *model)
{
    Unit *unit = language_read(cli->arena, cli->operands.items[0], &(ReadOptions){0}, &cli->diag);
    if (!unit)
        return STATUS_FAILED;
    ChainReport report = {model, explain_unit(model, unit), cli_is_given(cli, "check"),
                          cli_is_given(cli, "trees")};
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
    if (calibrates || cli_is_given(cli, "check"))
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
    .summary = "predict how MATLAB or Octave runs each statement",
    .description = "Shows each assignment's chain of slice copies and instruction blocks, and the "
                   "slices that keep blocks apart.",
    .example = "whet explain filter.m --model octave\n"
               "whet explain --calibrate -o mine.json",
    .options = {options, cli_json_options},
    .run = run,
};
