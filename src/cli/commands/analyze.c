/* whet analyze: a file's loops and their dependences, or estimates of their time. */
#include "base/suggest.h"
#include "cli/shared.h"
#include "driver/driver.h"
#include "il/facts.h"
#include "job/mean_trips.h"
#include "report/loops/forecast.h"
#include "report/loops/listing.h"

#include <string.h>

#define LARGEST_SIZE 1e15

typedef struct {
    Cli *cli;
    PassContext context;
    PassCalls calls;
    MachineModels machines; /* none unless estimates are wanted */
    SizeFacts facts;
    Unit *unit, *rewritten; /* the second is NULL without passes */
    const Routine *routine; /* the only one that is wanted, or NULL */
} Request;

static Status read_passes(Request *request)
{
    PassList known = pass_list_new(request->cli->arena);
    return cli_pass_calls(request->cli, &known, &request->calls);
}

static bool wants_estimates(const Cli *cli)
{
    static const char *const options[] = {"machine", "machine-file", "processors",
                                          "size",    "trips",        "profile"};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        if (cli_is_given(cli, options[i]))
            return true;
    return false;
}

static Status read_machines(Request *request)
{
    Cli *cli = request->cli;
    if (cli_is_given(cli, "dot") && (cli_is_given(cli, "json") || wants_estimates(cli)))
        return cli_usage_error(cli,
                               "--dot shows dependences only, so leave out --json and --machine");
    const char *path = cli_text(cli, "machine-file"), *problem = NULL;
    if (path) {
        const Source *file = source_load(cli->arena, path, &problem);
        if (!file)
            return cli_fail(cli, "cannot read %s: %s", path, problem);
        if (!machine_models_read(cli->arena, file, &request->machines, &cli->diag))
            return STATUS_FAILED;
    } else if (wants_estimates(cli)) {
        request->machines = machine_models_standard(cli->arena, request->context.vector_bytes);
    }
    const char *counts = cli_text(cli, "processors");
    for (int i = 0; counts && !problem && i < request->machines.count; i++) {
        MachineModel *machine = &request->machines.items[i];
        MachineModel changed = *machine;
        problem = machine_model_set_processors(cli->arena, &changed, counts);
        bool is_uniprocessor = machine->counts == 1 && machine->processors[0] == 1;
        if (path || !is_uniprocessor)
            *machine = changed;
    }
    return problem ? cli_usage_error(cli, "--processors: %s", problem) : STATUS_OK;
}

/* Splits NAME=NUMBER at its last sign. Returns NULL if the text is not of that form. */
static const char *split_number(Arena *arena, const char *text, double *number)
{
    const char *sign = strrchr(text, '=');
    char *end = NULL;
    if (!sign || sign == text)
        return NULL;
    *number = g_ascii_strtod(sign + 1, &end);
    bool is_number = end != sign + 1 && !*end && ABS(*number) <= LARGEST_SIZE;
    return is_number ? arena_strndup(arena, text, (size_t)(sign - text)) : NULL;
}

static Status read_sizes(Request *request)
{
    Cli *cli = request->cli;
    StringList sizes = cli_texts(cli, "size"), trips = cli_texts(cli, "trips");
    double number = 0;
    for (int i = 0; i < sizes.count; i++) {
        const char *name = split_number(cli->arena, sizes.items[i], &number);
        if (!name)
            return cli_usage_error(cli, "--size takes NAME=NUMBER, up to %g, not '%s'",
                                   LARGEST_SIZE, sizes.items[i]);
        VECTOR_PUSH(cli->arena, &request->facts.values, (SizeValue){name, number, SIZE_GIVEN});
    }
    for (int i = 0; i < trips.count; i++) {
        const char *text = split_number(cli->arena, trips.items[i], &number);
        guint64 line = 0;
        if (!text || number < 0 || !g_ascii_string_to_unsigned(text, 10, 1, INT_MAX, &line, NULL))
            return cli_usage_error(cli, "--trips takes LINE=COUNT, up to %g, not '%s'",
                                   LARGEST_SIZE, trips.items[i]);
        VECTOR_PUSH(cli->arena, &request->facts.trips, (MeanTrips){(int)line, number});
    }
    return STATUS_OK;
}

static Status read_input(Request *request)
{
    Cli *cli = request->cli;
    ReadOptions options;
    if (!cli_read_options(cli, &options))
        return STATUS_USAGE_ERROR;
    Unit *unit = request->unit = cli_read_unit(cli, &options);
    if (!unit)
        return STATUS_FAILED;
    const char *name = cli_text(cli, "routine");
    request->routine = name ? unit_routine(unit, name) : NULL;
    if (!name || request->routine)
        return STATUS_OK;
    StringList names = {0};
    for (int i = 0; i < unit->routines.count; i++)
        VECTOR_PUSH(cli->arena, &names, unit->routines.items[i].symbol->name);
    return cli_fail(cli, "%s has no routine '%s'%s", unit->source->path, name,
                    suggest_hint(cli->arena, name, &names));
}

/* The user's own counts come first in the list, so they win. */
static Status run_program(Request *request)
{
    Cli *cli = request->cli;
    if (!cli_is_given(cli, "profile"))
        return cli_is_given(cli, "args") ? cli_usage_error(cli, "--args needs --profile")
                                         : STATUS_OK;
    ProjectSpec spec = {.compiler = cli_text(cli, "cc"),
                        .is_unconfined = cli_is_given(cli, "unconfined")};
    const StringList others = cli_texts(cli, "with");
    VECTOR_PUSH(cli->arena, &spec.files, cli->operands.items[0]);
    for (int i = 0; i < others.count; i++)
        VECTOR_PUSH(cli->arena, &spec.files, others.items[i]);
    if (!cli_words(cli, "flags", &spec.flags) || !cli_words(cli, "args", &spec.arguments))
        return STATUS_USAGE_ERROR;
    process_catch_interrupts();
    Project *project = project_open(cli->arena, &spec, &cli->diag);
    return project && mean_trips_measure(cli->arena, project, &request->facts, &cli->diag)
               ? STATUS_OK
               : STATUS_FAILED;
}

static Status run_passes(Request *request)
{
    if (request->calls.count == 0)
        return STATUS_OK;
    request->rewritten = unit_fork(request->cli->arena, request->unit);
    PassLog log = {0};
    for (int i = 0; i < request->calls.count && !log.fault; i++)
        pass_apply_unit(&request->context, &request->calls.items[i], request->rewritten, &log,
                        NULL);
    pass_log_print(&log, 0, &request->cli->diag);
    return log.fault ? cli_fail(request->cli, "%s", log.fault) : STATUS_OK;
}

static Status report(Request *request)
{
    Cli *cli = request->cli;
    bool is_json = cli_is_given(cli, "json"), has_estimates = request->machines.count > 0;
    const ListingScope scope = {&request->context,
                                request->rewritten ? request->rewritten : request->unit,
                                request->routine, (int)cli_integer(cli, "line")};
    GString *out = arena_string(cli->arena);
    json_auto_t *result = json_object();
    if (is_json || !has_estimates) {
        int loops = is_json                    ? listing_write_json(&scope, result)
                    : cli_is_given(cli, "dot") ? listing_write_graph(&scope, out)
                                               : listing_write_text(&scope, out);
        if (scope.line > 0 && loops == 0)
            return cli_fail(cli, "no loop starts on line %d", scope.line);
    }
    Forecast forecast = {0};
    if (has_estimates) {
        forecast = forecast_unit(request->context.analysis, request->unit, request->rewritten,
                                 request->routine, request->machines, &request->facts);
        forecast_warn_of_unused(&forecast, &request->facts, &cli->diag);
    }
    facts_report(request->unit, &cli->diag);
    if (is_json) {
        json_object_set_new(result, "assumptions", facts_json(request->unit));
        if (has_estimates)
            json_object_set_new(result, "estimates", forecast_json(&forecast));
        cli_print_json(json_incref(result));
    } else if (has_estimates) {
        forecast_write_text(&forecast, out);
    }
    fputs(out->str, stdout);
    return STATUS_OK;
}

static Status run(Cli *cli)
{
    Request request = {.cli = cli, .context = cli_pass_context(cli)};
    Status (*const stages[])(Request *) = {read_passes, read_machines, read_sizes, read_input,
                                           run_program, run_passes,    report};
    Status status = STATUS_OK;
    for (size_t i = 0; i < G_N_ELEMENTS(stages) && status == STATUS_OK; i++)
        status = stages[i](&request);
    return status;
}

static const CliOption options[] = {
    {"routine", 0, OPTION_TEXT, "NAME", .help = "only this routine"},
    {"line", 0, OPTION_INTEGER, "N", "only the loop that starts here, and those in it", .least = 1,
     .most = INT_MAX},
    {"with", 0, OPTION_TEXTS, "FILE",
     .help = "another source of the program, for the routines and modules in it"},
    {"dot", 0, OPTION_FLAG, .help = "print the dependences as a Graphviz graph"},
    {"machine", 0, OPTION_FLAG, .help = "estimate times on theoretical machines and on this one"},
    {"machine-file", 0, OPTION_TEXT, "FILE", .help = "estimate times on the machines in a file"},
    {"processors", 0, OPTION_TEXT, "LIST", .help = "estimate for these counts: '1,8,unlimited'"},
    {"size", 0, OPTION_TEXTS, "NAME=N", .help = "estimate with this value of a loop bound"},
    {"trips", 0, OPTION_TEXTS, "LINE=N", .help = "estimate with N iterations of the loop on LINE"},
    {"profile", 0, OPTION_FLAG, .help = "estimate with trip counts from a run of the program"},
    {"args", 0, OPTION_TEXT, "ARGS", .help = "with --profile: the program's arguments"},
    CLI_UNCONFINED_OPTION,
    {0},
};

const CliCommand command_analyze = {
    .name = "analyze",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "show each loop's dependences, what is legal and why not",
    .description = "With passes, it shows the loops as the passes leave them, and estimates come\n"
                   "both before and after. Lines are always those of the input.",
    .example = "whet analyze solver.f90\n"
               "whet analyze solver.f90 --line 42 --dot | dot -Tsvg > loop.svg\n"
               "whet analyze product.c --machine --size n=1000 --passes distribute,interchange",
    .options = {options, cli_pass_list_options, cli_compile_options, cli_pass_options,
                cli_json_options},
    .run = run,
};
