/* whet events: what a program is doing over time. */
#include "report/events/events.h"
#include "base/files.h"
#include "cli/output.h"
#include "cli/shared.h"
#include "profile/events/counters.h"
#include "profile/events/marks.h"
#include "profile/events/native.h"
#include "profile/events/record.h"
#include "profile/events/saved.h"

static const CliOption recording_options[] = {
    {"events", 'e', OPTION_TEXTS, "EVENT,...", .help = "what to count besides page faults"},
    {"pid", 'p', OPTION_INTEGER, "PID", "attach to a running process", .least = 1, .most = INT_MAX},
    {"seconds", 0, OPTION_NUMBER, "S", "stop after this long", .least = 0.001, .most = 1e7},
    {"rate", 0, OPTION_INTEGER, "HZ", "samples a second", "10000", 10, 100000},
    {"clock", 0, OPTION_TEXT, "EVENT",
     .help = "what triggers samples (default instructions, or task-clock)"},
    {"period", 0, OPTION_INTEGER, "N", "counts of the clock to a sample", .least = 1, .most = 1e12},
    {"per-run", 0, OPTION_INTEGER, "N", "the most events in one run", .least = 1, .most = 16},
    {"buffer-pages", 0, OPTION_INTEGER, "N", "of each processor's buffer", "128", 1, 65536},
    {"user-only", 0, OPTION_FLAG, .help = "take no samples in the kernel"},
    {"sample-each", 0, OPTION_FLAG, .help = "let each event sample itself, as before Linux 6.12"},
    CLI_UNCONFINED_OPTION,
    {0},
};

static const CliOption options[] = {
    {"load", 0, OPTION_TEXT, "FILE", .help = "analyse a saved recording"},
    {"save", 0, OPTION_TEXT, "FILE", .help = "save the recording"},
    {"kind", 0, OPTION_TEXTS, "NAME=LUA", .help = "a kind of region, where the expression holds"},
    {"kinds", 0, OPTION_TEXTS, "FILE", .help = "a Lua file of kinds"},
    {"correlate", 0, OPTION_TEXTS, "A,B", .help = "correlate two series"},
    {"shortest", 0, OPTION_NUMBER, "MS", "the shortest region", "2", 0, 1e9},
    {"csv", 0, OPTION_TEXT, "FILE", .help = "write the series as a table"},
    {"svg", 0, OPTION_TEXT, "FILE", .help = "draw the series and the regions"},
    {"html", 0, OPTION_TEXT, "FILE", .help = "write a page with that picture and the tables"},
    {"trace", 0, OPTION_TEXT, "FILE", .help = "write a trace for Perfetto"},
    {"list", 0, OPTION_FLAG, .help = "list the events that this machine offers"},
    {"mark-source", 0, OPTION_TEXT, "LANGUAGE",
     .help = "print the code that marks spans: c, fortran, octave or matlab"},
    {0},
};

static const struct {
    const char *option;
    const char *(*render)(Arena *arena, const EventProfile *profile);
} formats[] = {
    {"csv", events_csv}, {"svg", events_svg}, {"html", events_page}, {"trace", events_trace}};

static Status list_events(Cli *cli)
{
    Events known = catalog_portable(cli->arena);
    Events offered = {0};
    bool has_hardware = false;
    for (int i = 0; i < known.count; i++) {
        int error = counters_offer(&known.items[i]);
        if (error && i == 0)
            return cli_fail(cli, "cannot count events: %s", counters_explain(cli->arena, error));
        if (!error)
            VECTOR_PUSH(cli->arena, &offered, known.items[i]);
        has_hardware |= !error && known.items[i].attr.type != PERF_TYPE_SOFTWARE;
    }
    Events native = has_hardware ? native_list(cli->arena) : (Events){0};
    for (int i = 0; i < native.count; i++)
        VECTOR_PUSH(cli->arena, &offered, native.items[i]);
    if (cli_is_given(cli, "json"))
        cli_print_json(events_offer_json(&offered, has_hardware));
    else
        events_print_offer(&offered, has_hardware, stdout);
    return STATUS_OK;
}

static Status print_mark_source(Cli *cli)
{
    const char *source = marks_source(cli_text(cli, "mark-source"));
    if (!source)
        return cli_usage_error(cli, "--mark-source takes c, fortran, octave or matlab");
    fputs(source, stdout);
    return STATUS_OK;
}

static StringList split_commas(Arena *arena, const char *text, StringList words)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    for (char **part = parts; *part; part++)
        if (*g_strstrip(*part))
            VECTOR_PUSH(arena, &words, arena_strdup(arena, *part));
    return words;
}

/* Finds before the program runs what would otherwise waste the run. */
static Status check_call(Cli *cli)
{
    const char *loaded = cli_text(cli, "load");
    if ((cli->operands.count > 0) + cli_is_given(cli, "pid") + (loaded != NULL) != 1)
        return cli_usage_error(cli, "give one of: a command after --, --pid, or --load");
    for (const CliOption *option = recording_options; loaded && option->name; option++)
        if (cli_is_given(cli, option->name))
            return cli_usage_error(cli, "--%s cannot change a saved recording", option->name);
    StringList pairs = cli_texts(cli, "correlate");
    for (int i = 0; i < pairs.count; i++)
        if (split_commas(cli->arena, pairs.items[i], (StringList){0}).count != 2)
            return cli_usage_error(cli, "--correlate takes two series, as in page-faults,kernel");
    return output_check(cli, "save csv svg html trace");
}

static const char *read_kinds(Cli *cli, Kinds **kinds)
{
    StringList definitions = cli_texts(cli, "kind");
    StringList files = cli_texts(cli, "kinds");
    const char *problem = NULL;
    *kinds = definitions.count + files.count > 0 ? kinds_new(cli->arena) : NULL;
    for (int i = 0; i < definitions.count && !problem; i++)
        problem = kinds_define(*kinds, definitions.items[i]);
    for (int i = 0; i < files.count && !problem; i++)
        problem = kinds_load(*kinds, files.items[i]);
    return problem;
}

/* Returns a problem or NULL. */
static const char *confine(Cli *cli, RecordOrder *order)
{
    Arena *arena = cli->arena;
    SandboxOrder wanted = {.home = path_real(arena, ".")};
    if (!wanted.home)
        return "the current folder no longer exists";
    VECTOR_PUSH(arena, &wanted.commands,
                process_describe(arena, &(Command){.arguments = order->command}));
    const char *problem = NULL;
    process_catch_interrupts();
    order->sandbox = sandbox_open(arena, &wanted, &problem);
    order->command = (StringList){0};
    for (int i = 0; order->sandbox && i < cli->operands.count; i++)
        VECTOR_PUSH(arena, &order->command,
                    sandbox_relocate(arena, order->sandbox, cli->operands.items[i]));
    return problem;
}

static Recorded obtain(Cli *cli)
{
    if (cli_is_given(cli, "load")) {
        Recorded loaded = {0};
        loaded.recording = recording_load(cli->arena, cli_text(cli, "load"), &loaded.problem);
        return loaded;
    }
    RecordOrder order = {.command = cli->operands,
                         .pid = (int)cli_integer(cli, "pid"),
                         .clock = cli_text(cli, "clock"),
                         .rate = (int)cli_integer(cli, "rate"),
                         .period = (uint64_t)cli_integer(cli, "period"),
                         .seconds = cli_number(cli, "seconds"),
                         .per_run = (int)cli_integer(cli, "per-run"),
                         .buffer_pages = (int)cli_integer(cli, "buffer-pages"),
                         .hides_kernel = cli_is_given(cli, "user-only"),
                         .samples_each = cli_is_given(cli, "sample-each")};
    StringList lists = cli_texts(cli, "events");
    for (int i = 0; i < lists.count; i++)
        order.events = split_commas(cli->arena, lists.items[i], order.events);
    const char *problem =
        order.pid || cli_is_given(cli, "unconfined") ? NULL : confine(cli, &order);
    return problem ? (Recorded){.problem = problem} : record_events(cli->arena, &order, &cli->diag);
}

static Status check(Cli *cli, const char *problem, Status so_far)
{
    return problem ? cli_fail(cli, "%s", problem) : so_far;
}

/* A run is not wasted on a mistake in one kind, correlation or file: the rest is still reported. */
static Status report(Cli *cli, const Recording *recording, Kinds *kinds)
{
    Arena *arena = cli->arena;
    Status status = STATUS_OK;
    if (cli_is_given(cli, "save"))
        status = check(cli, recording_save(arena, recording, cli_text(cli, "save")), status);
    EventProfile profile = {.recording = recording};
    const char *problem = regions_find(arena, &profile, kinds, cli_number(cli, "shortest"));
    status = check(cli, problem, status);
    if (problem)
        regions_find(arena, &profile, NULL, cli_number(cli, "shortest"));
    StringList pairs = cli_texts(cli, "correlate");
    for (int i = 0; i < pairs.count; i++) {
        StringList pair = split_commas(arena, pairs.items[i], (StringList){0});
        ASSERT(pair.count == 2);
        status =
            check(cli, regions_correlate(arena, &profile, pair.items[0], pair.items[1]), status);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        const char *path = cli_text(cli, formats[i].option);
        if (path && output_write(cli, path, formats[i].render(arena, &profile)) != STATUS_OK)
            status = STATUS_FAILED;
    }
    for (int i = 0; i < recording->warnings.count; i++)
        diag_warning(&cli->diag, NOWHERE, "%s", recording->warnings.items[i]);
    if (cli_is_given(cli, "json"))
        cli_print_json(events_json(&profile));
    else
        events_print(arena, &profile, stdout);
    return status;
}

static Status run(Cli *cli)
{
    if (cli_is_given(cli, "list"))
        return list_events(cli);
    if (cli_is_given(cli, "mark-source"))
        return print_mark_source(cli);
    Kinds *kinds = NULL;
    Status status = check_call(cli);
    if (status != STATUS_OK || (status = check(cli, read_kinds(cli, &kinds), status)) != STATUS_OK)
        return status;
    Recorded recorded = obtain(cli);
    if (recorded.is_usage_error)
        return cli_usage_error(cli, "%s", recorded.problem);
    if (recorded.recording)
        status = report(cli, recorded.recording, kinds);
    return check(cli, recorded.problem, status);
}

const CliCommand command_events = {
    .name = "events",
    .operands = "-- COMMAND...",
    .most_operands = CLI_ANY,
    .summary = "show what any program is doing over time: copying, computing, waiting",
    .description =
        "Samples events on one clock, in all threads and child processes, and cuts the\n"
        "timeline into regions. It needs neither source nor hardware counters. The\n"
        "command's own output goes to stderr, and the files that it writes are discarded.",
    .example = "whet events -- octave-cli model.m\n"
               "whet events -e loads,stores --svg run.svg --save run.events -- ./solver\n"
               "whet events --load run.events --kind 'faulting=page_faults > 100'",
    .options = {recording_options, options, cli_json_options},
    .run = run,
};
