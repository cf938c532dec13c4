/* Hands back the result of `whet apply`: as text, as JSON or in a file. */
#include "base/files.h"
#include "base/in_place.h"
#include "cli/apply/apply.h"
#include "cli/output.h"
#include "il/facts.h"
#include "matlab/compile/sources.h"

#include <string.h>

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

/* The rewritten file works without these, so standard output goes without them. */
static Status save_sources(const Rewrite *rewrite, const char *output)
{
    Cli *cli = rewrite->cli;
    NewSources sources = {0};
    sources_add(cli->arena, rewrite->unit, output ? output : "-", &sources);
    if (!output && sources.count > 0)
        diag_remark(&cli->diag, NOWHERE,
                    "the C files of compiled loops are written only with -o or --in-place");
    for (int i = 0; output && i < sources.count; i++) {
        const char *problem = sources_write(cli->arena, &sources.items[i]);
        if (problem)
            return cli_fail(cli, "%s", problem);
    }
    StringList commands = sources_commands(cli->arena, &sources);
    for (int i = 0; output && i < commands.count; i++)
        diag_remark(&cli->diag, NOWHERE, "build it with: %s", commands.items[i]);
    return STATUS_OK;
}

Status apply_deliver(Rewrite *rewrite)
{
    Cli *cli = rewrite->cli;
    const char *text = apply_current_text(rewrite);
    bool is_in_place = cli_is_given(cli, "in-place"), is_wrong = rewrite->bisection.difference;
    const char *output = is_in_place ? cli->operands.items[0] : cli_text(cli, "output");
    if (output && strcmp(output, "-") == 0)
        output = NULL;
    if (!is_wrong && save_sources(rewrite, output) != STATUS_OK)
        return STATUS_FAILED;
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
