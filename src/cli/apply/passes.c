/* Runs the recipe and the passes of `whet apply`, and prints the stages that are asked for. */
#include "base/files.h"
#include "base/ledger.h"
#include "cli/apply/apply.h"
#include "cli/remembered.h"
#include "driver/output_check.h"
#include "il/facts.h"

#include <string.h>

static bool has_value(const Cli *cli, const char *option, const char *value)
{
    StringList values = cli_texts(cli, option);
    for (int i = 0; i < values.count; i++)
        if (strcmp(values.items[i], value) == 0)
            return true;
    return false;
}

Status apply_parse_passes(Rewrite *rewrite)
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
                cli_usage_error(cli, "--print-after: %s",
                                pass_list_find(&rewrite->run.passes, name)
                                    ? arena_printf(cli->arena, "%s is not in the list", name)
                                    : pass_list_unknown(cli->arena, &rewrite->run.passes, name));
    }
    return status;
}

Status apply_read_input(Rewrite *rewrite)
{
    rewrite->unit = cli_read_unit(rewrite->cli, &rewrite->options);
    return rewrite->unit ? STATUS_OK : STATUS_FAILED;
}

static const char *noted_text(Arena *arena, const Unit *unit, const PassLog *log)
{
    Unit *noted = unit_fork(arena, unit);
    pass_log_annotate_unit(log, noted);
    return language_print(arena, noted)->str;
}

static const char *marked_text(const Rewrite *rewrite, const char *options)
{
    Cli *cli = rewrite->cli;
    const PatchRegions regions = recipe_regions(cli->arena, &rewrite->run, rewrite->unit);
    PatchOrigin origin = {cli->operands.items[0], &rewrite->options, cli_texts(cli, "with"),
                          options, .log = &rewrite->log};
    const StringList named = remembered_files(cli, options);
    origin.others.capacity = 0;
    for (int i = 0; i < named.count; i++)
        VECTOR_PUSH(cli->arena, &origin.others, named.items[i]);
    const Patch patch = patch_write(cli->arena, rewrite->unit, &regions, &origin);
    for (int i = 0; i < patch.hunks.count; i++)
        if (patch.hunks.items[i].why_in_place)
            diag_remark(&cli->diag, patch.hunks.items[i].span,
                        "the tuned code gets no routine of its own: %s",
                        patch.hunks.items[i].why_in_place);
    if (patch.hunks.count == 0 && unit_is_changed(rewrite->unit))
        diag_warning(&cli->diag, NOWHERE,
                     "the changes are not marked, as they lie in code that whet has marked before");
    return patch.text;
}

const char *apply_current_text(Rewrite *rewrite)
{
    Cli *cli = rewrite->cli;
    const char *options = rewrite->recipe ? recipe_options(cli->arena, rewrite->recipe) : NULL;
    if (!options && cli_is_given(cli, "marked")) {
        StringList files = {0};
        const StringList with = cli_texts(cli, "with");
        for (int i = -1; i < with.count && !cli_is_given(cli, "build"); i++)
            VECTOR_PUSH(cli->arena, &files, i < 0 ? cli->operands.items[0] : with.items[i]);
        options = remembered_options(cli, &files);
    }
    if (!rewrite->text)
        rewrite->text = options ? marked_text(rewrite, *options ? options : NULL)
                                : noted_text(cli->arena, rewrite->unit, &rewrite->log);
    return rewrite->text;
}

static Status print_stage(const Rewrite *rewrite, Stage stage)
{
    Cli *cli = rewrite->cli;
    const char *folder = cli_text(cli, "print-to"),
               *text = noted_text(cli->arena, stage.unit, &stage.log);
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

static Status end_stage(Rewrite *rewrite, Stage stage)
{
    Cli *cli = rewrite->cli;
    if (stage.has_changed && cli_is_given(cli, "bisect")) {
        const char *text = noted_text(cli->arena, stage.unit, &stage.log);
        VECTOR_PUSH(cli->arena, &rewrite->stages, stage);
        VECTOR_PUSH(cli->arena, &rewrite->texts, text);
    }
    if (has_value(cli, "print-after", "all") || has_value(cli, "print-after", stage.name))
        return print_stage(rewrite, stage);
    return STATUS_OK;
}

Status apply_run_recipe(Rewrite *rewrite)
{
    Cli *cli = rewrite->cli;
    RecipeRun *run = &rewrite->run;
    *run = recipe_run_checked(cli->arena, rewrite->recipe, &rewrite->context,
                              &(UnitList){&rewrite->unit, 1, 0}, &rewrite->settings, NULL);
    recipe_print_messages(run, &cli->diag);
    const char *unused =
        run->error ? NULL : recipe_unused_setting(cli->arena, run, &rewrite->settings);
    if (unused)
        return cli_usage_error(cli, "%s", unused);
    for (int i = 0; i < run->nests.count; i++)
        pass_log_print(&run->nests.items[i].log, 0, &cli->diag);
    if (run->error)
        return cli_fail(cli, "%s", run->error);
    const char *wishes = recipe_describe_build(cli->arena, &run->build);
    if (wishes)
        diag_remark(&cli->diag, NOWHERE, "the recipe asks for %s", wishes);
    return STATUS_OK;
}

static bool call_passes(void *state)
{
    Rewrite *rewrite = state;
    Arena *arena = rewrite->cli->arena;
    bool has_changed = false;
    rewrite->log = (PassLog){0};
    rewrite->steps.count = 0;
    for (int i = 0; !rewrite->log.fault && i < rewrite->calls.count; i++) {
        const PassCall *call = &rewrite->calls.items[i];
        int fired = pass_apply_unit(&rewrite->context, call, rewrite->unit, &rewrite->log, NULL);
        Stage stage = {i + 1, call->pass->name, unit_fork(arena, rewrite->unit), rewrite->log,
                       fired};
        VECTOR_PUSH(arena, &rewrite->steps, stage);
        has_changed |= fired > 0;
    }
    return has_changed && !rewrite->log.fault;
}

/* The output check may run the passes again, so nothing is reported until it is over. */
Status apply_run_passes(Rewrite *rewrite)
{
    Cli *cli = rewrite->cli;
    Status status = STATUS_OK;
    if (rewrite->recipe)
        status = end_stage(rewrite, (Stage){0, "recipe", unit_fork(cli->arena, rewrite->unit),
                                            .has_changed = unit_is_changed(rewrite->unit)});
    const char *problem =
        output_check_run(&rewrite->context, &rewrite->unit, 1, call_passes, rewrite);
    for (int i = 0, first = 0; status == STATUS_OK && i < rewrite->steps.count; i++) {
        const Stage stage = rewrite->steps.items[i];
        pass_log_print(&stage.log, first, &cli->diag);
        first = stage.log.events.count;
        status = stage.log.fault ? cli_fail(cli, "%s", stage.log.fault) : end_stage(rewrite, stage);
    }
    if (problem && status == STATUS_OK)
        status = cli_fail(cli, "%s", problem);
    facts_report(rewrite->unit, &rewrite->cli->diag);
    return status;
}
