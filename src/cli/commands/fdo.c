/* whet fdo: a cheap profile for the compiler, and what it gains. */
#include "cli/fdo.h"
#include "base/files.h"
#include "cli/output.h"
#include "cli/program.h"
#include "profile/fdo/folder.h"
#include "profile/fdo/manifest.h"
#include "project/interpreted.h"
#include "report/fdo/fdo.h"
#include "report/page.h"

#include <string.h>

enum { HEAVIEST = 100, MOST_TRAININGS = 16, MOST_SEEDS = FDO_KEPT_ROUNDS / 2 };

static const CliOption options[] = {
    {"output", 'o', OPTION_TEXT, "DIR", "the profile goes into DIR/fdo", .fallback = "whet-out"},
    {"train", 0, OPTION_TEXTS, "ARGS",
     .help = "train on these --args, or this --run, instead; may be repeated"},
    {"weights", 0, OPTION_TEXT, "N,...", .help = "how many times each --train counts"},
    {"collect", 0, OPTION_TEXT, "HOW",
     .help = "bursty (gcc's default), uniform, exact, or timer (clang's)"},
    {"rate", 0, OPTION_NUMBER, "SHARE", "of the time that counters are on", G_STRINGIFY(FDO_RATE),
     1e-9, 1},
    {"warm", 0, OPTION_INTEGER, "N", "count exactly up to N before sampling", G_STRINGIFY(FDO_WARM),
     0, 1e12},
    {"frequency", 0, OPTION_INTEGER, "N", "timer samples a second", G_STRINGIFY(FDO_FREQUENCY), 10,
     100000},
    {"event", 0, OPTION_TEXT, "NAME", .help = "sample by a hardware event, such as instructions"},
    {"no-zero-count", 0, OPTION_FLAG, .help = "leave counts of 0 as they are"},
    {"no-inconsistency", 0, OPTION_FLAG, .help = "do not make the counts add up"},
    {"no-misranking", 0, OPTION_FLAG, .help = "trust branches with few samples"},
    {"exact", 0, OPTION_TEXTS, "DIR",
     .help = "learn from the exact .gcda files of another run; may be repeated"},
    {"rectify", 0, OPTION_TEXT, "DIR",
     .help = "instead of a program: repair these .gcda files, sampled at --rate"},
    {"verify", 0, OPTION_TEXT, "DIR",
     .help = "instead of a program: print the flags of the profile in DIR, unless it is stale"},
    {"baselines", 0, OPTION_FLAG, .help = "also time the raw and the fully instrumented way"},
    {"study", 0, OPTION_FLAG, .help = "show errors and benefit at rates from 1e-2 to 1e-6"},
    {"seeds", 0, OPTION_INTEGER, "N", "how many samplings the study has of each rate", "3", 1,
     MOST_SEEDS},
    {"seed", 0, OPTION_INTEGER, "N", "the first of those", "1", 0, 4e9},
    {"budget", 0, OPTION_NUMBER, "SECONDS", "how long to time; 0 leaves that out",
     G_STRINGIFY(FDO_BUDGET), 0, 1e7},
    {"html", 0, OPTION_TEXT, "FILE", .help = "also write the report as a page"},
    {0},
};

static Status read_trainings(Cli *cli, Collection *collection)
{
    StringList texts = cli_texts(cli, "train");
    g_auto(GStrv) weights =
        cli_is_given(cli, "weights") ? g_strsplit(cli_text(cli, "weights"), ",", -1) : NULL;
    if (texts.count > MOST_TRAININGS)
        return cli_usage_error(cli, "--train can be given at most %d times", MOST_TRAININGS);
    if (weights && (int)g_strv_length(weights) != texts.count)
        return cli_usage_error(cli, "--weights needs one number for each --train");
    for (int i = 0; i < texts.count; i++) {
        gint64 weight = 1;
        if (weights &&
            !g_ascii_string_to_signed(g_strstrip(weights[i]), 10, 1, HEAVIEST, &weight, NULL))
            return cli_usage_error(cli, "a weight is a whole number from 1 to %d, not '%s'",
                                   HEAVIEST, weights[i]);
        VECTOR_PUSH(cli->arena, &collection->trainings, (Training){texts.items[i], (int)weight});
    }
    return STATUS_OK;
}

static Status read_collection(Cli *cli, Collection *collection)
{
    const char *name = cli_text(cli, "collect");
    *collection = (Collection){.rate = cli_number(cli, "rate"),
                               .warm = cli_integer(cli, "warm"),
                               .frequency = (int)cli_integer(cli, "frequency"),
                               .event = cli_text(cli, "event")};
    for (int i = COLLECT_BURSTY; name && collector_names[i]; i++)
        if (strcmp(name, collector_names[i]) == 0)
            collection->collector = (Collector)i;
    if (name && collection->collector == COLLECT_USUAL)
        return cli_usage_error(cli, "--collect is bursty, uniform, exact or timer, not '%s'", name);
    if (name && collection->event && collection->collector != COLLECT_TIMER)
        return cli_usage_error(cli, "--event stands in for the timer, and --collect %s has none",
                               name);
    if (cli_is_given(cli, "study"))
        collection->collector = COLLECT_EXACT;
    else if (cli_is_given(cli, "rectify") && !cli_is_given(cli, "rate"))
        collection->rate = 1;
    return read_trainings(cli, collection);
}

static Status refuse_with(Cli *cli, const char *mode, const char *others)
{
    g_auto(GStrv) names = g_strsplit(others, " ", -1);
    for (char **name = names; *name && cli_is_given(cli, mode); name++)
        if (cli_is_given(cli, *name))
            return cli_usage_error(cli, "--%s does not go with --%s", *name, mode);
    return STATUS_OK;
}

static Status read_options(Cli *cli, FdoOptions *chosen)
{
    *chosen = cli_fdo_options(cli->arena, cli_text(cli, "output"));
    chosen->repairs =
        (Repairs){!cli_is_given(cli, "no-zero-count"), !cli_is_given(cli, "no-inconsistency"),
                  !cli_is_given(cli, "no-misranking")};
    chosen->exact = cli_texts(cli, "exact");
    chosen->budget = cli_number(cli, "budget");
    chosen->has_baselines = cli_is_given(cli, "baselines");
    chosen->seed = (unsigned)cli_integer(cli, "seed");
    chosen->seeds = (int)cli_integer(cli, "seeds");
    if (cli_is_given(cli, "rectify") && cli->operands.count > 0)
        return cli_usage_error(cli, "give files or --rectify, not both");
    Status status = refuse_with(cli, "rectify", "build run study train collect event baselines");
    if (status == STATUS_OK)
        status = refuse_with(cli, "study", "collect rate warm event frequency baselines");
    return status == STATUS_OK ? read_collection(cli, &chosen->collection) : status;
}

static Status report_result(Cli *cli, const FdoResult *result)
{
    if (cli_is_given(cli, "json"))
        cli_print_json(report_fdo_json(result));
    else
        report_fdo_text(cli->arena, result, stdout);
    if (!cli_is_given(cli, "html"))
        return STATUS_OK;
    GString *page = page_begin(cli->arena, "whet fdo");
    report_fdo_section(cli->arena, result, page);
    page_end(page);
    return output_write(cli, cli_text(cli, "html"), page->str);
}

static Status run_study(Cli *cli, Feedback *feedback, const FdoOptions *chosen)
{
    FdoStudy study;
    const char *problem = fdo_study(feedback, chosen, &cli->diag, &study);
    if (problem)
        return cli_fail(cli, "%s", problem);
    if (cli_is_given(cli, "json"))
        cli_print_json(report_study_json(&study));
    else
        report_study_text(cli->arena, &study, stdout);
    return cli_is_given(cli, "html")
               ? output_write(cli, cli_text(cli, "html"), report_study_html(cli->arena, &study))
               : STATUS_OK;
}

static Status run_verify(Cli *cli)
{
    if (cli->operands.count > 0)
        return cli_usage_error(cli, "give files or --verify, not both");
    Status status = refuse_with(cli, "verify", "build run rectify study train baselines html");
    if (status != STATUS_OK)
        return status;
    Command flags = {0};
    const char *problem = manifest_verify(cli->arena, cli_text(cli, "verify"), &flags.arguments);
    if (problem)
        return cli_fail(cli, "%s", problem);
    if (cli_is_given(cli, "json"))
        cli_print_json(report_fdo_flags_json(&flags.arguments));
    else
        puts(process_describe(cli->arena, &flags));
    return STATUS_OK;
}

static Status run(Cli *cli)
{
    if (cli_is_given(cli, "verify"))
        return run_verify(cli);
    ProjectSpec spec;
    FdoOptions chosen;
    FdoResult result;
    const char *stored = cli_text(cli, "rectify");
    Status status = stored ? STATUS_OK : cli_program(cli, &spec);
    if (status == STATUS_OK)
        status = read_options(cli, &chosen);
    if (status != STATUS_OK)
        return status;
    if (stored) {
        if ((status = output_check(cli, "html")) != STATUS_OK)
            return status;
        const char *problem = fdo_rectify_files(cli->arena, stored, &chosen, &result);
        return problem ? cli_fail(cli, "%s", problem) : report_result(cli, &result);
    }
    if (interpreted_is(&spec))
        return cli_fail(cli, "feedback is for compilers: C, C++ and Fortran only");
    const char *problem =
        cli_is_given(cli, "study") ? NULL : profile_claim_folder(cli->arena, chosen.folder);
    if (problem)
        return cli_fail(cli, "%s", problem);
    spec.output = cli_text(cli, "output");
    Feedback feedback = {.arena = cli->arena,
                         .project = project_open(cli->arena, &spec, &cli->diag)};
    if (!feedback.project)
        return STATUS_FAILED;
    if ((status = output_check_sources(cli, "html", feedback.project)) != STATUS_OK)
        return status;
    if (cli_is_given(cli, "study"))
        return run_study(cli, &feedback, &chosen);
    problem = fdo_run(&feedback, &chosen, &cli->diag, &result);
    return problem ? cli_fail(cli, "%s", problem) : report_result(cli, &result);
}

const CliCommand command_fdo = {
    .name = "fdo",
    .operands = "[FILE...]",
    .most_operands = CLI_ANY,
    .summary = "give gcc or clang a cheaply sampled and repaired profile",
    .description =
        "Samples a run, repairs the errors that sampling leaves, builds with the profile, "
        "checks the results, and reports the gain and the flags to keep. It suits "
        "programs of many branches and calls, and needs no special hardware.",
    .example = "whet fdo parser.c --args large.txt --train small.txt\n"
               "whet fdo --build make --run './app input.dat' --study --html study.html\n"
               "whet fdo --rectify objects --rate 1e-4",
    .options = {options, cli_compile_options, cli_program_options, cli_json_options},
    .run = run,
};
