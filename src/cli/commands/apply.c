/* whet apply: rewrites one file with passes or a recipe, without measuring. */
#include "base/files.h"
#include "cli/shared.h"
#include "pass/driver.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    Cli *cli;
    PassContext context;
    Settings settings;
    Recipe *recipe; /* may be NULL */
    Unit *unit;
    RecipeRun run;
    PassCalls calls;
    PassLog log; /* of the calls */
} Job;

static Status parse_passes(Job *job)
{
    return cli_pass_calls(job->cli, &job->run.passes, &job->calls);
}

static Status run_recipe(Job *job)
{
    Cli *cli = job->cli;
    UnitList units = {&job->unit, 1, 0};
    job->run = recipe_run(cli->arena, job->recipe, &job->context, &units, &job->settings, NULL);
    recipe_print_messages(&job->run, &cli->diag);
    for (int i = 0; i < job->run.nests.count; i++)
        pass_log_print(&job->run.nests.items[i].log, 0, &cli->diag);
    if (job->run.error)
        return cli_fail(cli, "%s", job->run.error);
    const char *unused = recipe_unused_setting(cli->arena, &job->run, &job->settings);
    return unused ? cli_wrong_call(cli, "%s", unused) : STATUS_OK;
}

static Status run_passes(Job *job)
{
    for (int i = 0; i < job->calls.count; i++) {
        int first = job->log.events.count;
        pass_apply_unit(&job->context, &job->calls.items[i], job->unit, &job->log, NULL);
        pass_log_print(&job->log, first, &job->cli->diag);
        if (job->log.fault)
            return cli_fail(job->cli, "%s", job->log.fault);
    }
    pass_log_annotate_unit(&job->log, job->unit);
    return STATUS_OK;
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static Status check_call(Cli *cli)
{
    const char *output = cli_text(cli, "output");
    if (output && cli_is_given(cli, "in-place"))
        return cli_wrong_call(cli, "give -o or --in-place, not both");
    if (cli_is_given(cli, "set") && !cli_is_given(cli, "recipe"))
        return cli_wrong_call(cli, "--set needs --recipe; a pass takes 'tile(size=32)'");
    if (output && is_same_file(output, cli->operands.items[0]))
        return cli_wrong_call(cli, "-o names the input; pass --in-place to overwrite it");
    StringList inputs = cli_texts(cli, "passes-file");
    if (cli_is_given(cli, "recipe"))
        VECTOR_PUSH(cli->arena, &inputs, cli_text(cli, "recipe"));
    for (int i = 0; output && i < inputs.count; i++)
        if (is_same_file(output, inputs.items[i]))
            return cli_wrong_call(cli, "-o would overwrite %s", inputs.items[i]);
    return STATUS_OK;
}

/* A file is replaced all at once, behind any link and with its mode. A device is written to. */
static Status write_file(Cli *cli, const char *path, const GString *text)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) {
        FILE *stream = fopen(path, "wb");
        bool is_written = stream && fwrite(text->str, 1, text->len, stream) == text->len;
        is_written &= stream && fclose(stream) == 0;
        return is_written ? STATUS_OK
                          : cli_fail(cli, "cannot write %s: %s", path, g_strerror(errno));
    }
    const char *real = exists ? path_real(cli->arena, path) : NULL;
    const char *problem = file_write(cli->arena, real ? real : path, text->str, (gssize)text->len);
    if (exists && !problem)
        chmod(path, status.st_mode & ALLPERMS);
    return problem ? cli_fail(cli, "%s", problem) : STATUS_OK;
}

static void add_events(json_t *steps, json_t *refusals, const PassLog *log)
{
    for (int i = 0; i < log->events.count; i++) {
        const PassEvent *event = &log->events.items[i];
        json_t *entry = json_pack("{s:o, s:i, s:o}", "pass", json_text(event->pass), "line",
                                  span_line(event->span), event->refusal ? "message" : "summary",
                                  json_text(event->message));
        if (event->refusal)
            json_object_set_new(entry, "code", json_text(event->refusal->code));
        else
            json_object_set_new(entry, "proven", json_boolean(pass_find(event->pass)));
        json_array_append_new(event->refusal ? refusals : steps, entry);
    }
}

static void print_json(const Job *job, const char *text)
{
    json_t *steps = json_array(), *refusals = json_array(), *parameters = json_object();
    for (int i = 0; i < job->run.nests.count; i++)
        add_events(steps, refusals, &job->run.nests.items[i].log);
    add_events(steps, refusals, &job->log);
    for (int i = 0; i < job->run.parameters.count; i++) {
        const Parameter *parameter = &job->run.parameters.items[i];
        g_autofree char *name = g_utf8_make_valid(parameter->name, -1);
        json_object_set_new(parameters, name, json_text(parameter->value));
    }
    cli_print_json(json_pack("{s:i, s:o, s:b, s:o, s:o, s:o, s:o*}", "version", 1, "file",
                             json_text(job->unit->source->path), "changed",
                             unit_is_changed(job->unit), "steps", steps, "refusals", refusals,
                             "parameters", parameters, "source", text ? json_text(text) : NULL));
}

static Status deliver(const Job *job)
{
    Cli *cli = job->cli;
    const GString *text = language_print(cli->arena, job->unit);
    bool is_in_place = cli_is_given(cli, "in-place");
    const char *output = is_in_place ? cli->operands.items[0] : cli_text(cli, "output");
    if (output && strcmp(output, "-") == 0)
        output = NULL;
    if (output && (!is_in_place || unit_is_changed(job->unit)) &&
        write_file(cli, output, text) != STATUS_OK)
        return STATUS_FAILED;
    if (cli_is_given(cli, "json"))
        print_json(job, output ? NULL : text->str);
    else if (!output)
        fwrite(text->str, 1, text->len, stdout);
    return STATUS_OK;
}

static Status read_input(Job *job)
{
    ReadOptions options;
    if (!cli_read_options(job->cli, &options))
        return STATUS_WRONG_CALL;
    job->unit =
        language_read(job->cli->arena, job->cli->operands.items[0], &options, &job->cli->diag);
    return job->unit ? STATUS_OK : STATUS_FAILED;
}

/* A recipe may define passes, so with one the pass list is read last; else mistakes show first. */
static Status run(Cli *cli)
{
    Job job = {cli, cli_pass_context(cli), .run.passes = pass_list_new(cli->arena)};
    if (check_call(cli) != STATUS_OK || !cli_settings(cli, &job.settings))
        return STATUS_WRONG_CALL;
    if (!cli_recipe(cli, &job.recipe))
        return STATUS_FAILED;
    Status (*const with_recipe[])(Job *) = {read_input, run_recipe, parse_passes, run_passes, NULL};
    Status (*const without[])(Job *) = {parse_passes, read_input, run_passes, NULL};
    for (Status (*const *stage)(Job *) = job.recipe ? with_recipe : without; *stage; stage++) {
        Status status = (*stage)(&job);
        if (status != STATUS_OK)
            return status;
    }
    return deliver(&job);
}

static const CliOption options[] = {
    {"verify-each", 0, OPTION_FLAG, .help = "check the code after each pass; always done"},
    {"output", 'o', OPTION_TEXT, "OUT", .help = "write here instead of to standard output"},
    {"in-place", 0, OPTION_FLAG, .help = "overwrite the input"},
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
                   "before any passes. With neither, the input comes back as it is.",
    .example = "whet apply product.c --passes 'interchange,tile(size=32)' -o fast.c\n"
               "whet apply product.c --recipe whet-out/recipe.lua --set product.rows=64",
    .options = {cli_pass_list_options, options, cli_recipe_options, cli_set_options,
                cli_compile_options, cli_pass_options, cli_json_options},
    .run = run,
};
