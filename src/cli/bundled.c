/* Opening a job from a bundle. */
#include "cli/bundled.h"

#include "base/files.h"
#include "base/wordlist.h"
#include "job/units.h"
#include "project/command_lines.h"
#include "project/headers.h"
#include "tune/bundle/bundle.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

bool cli_has_bundle(const Cli *cli)
{
    return cli->operands.count == 1 && g_str_has_suffix(cli->operands.items[0], BUNDLE_SUFFIX);
}

/* Flags come after the bundle's own. Those that change what the source means cannot: the recipe
 * and the captured calls were made for the meaning that it had. */
static Status override_spec(Cli *cli, Bundle *bundle)
{
    static const char *const settled[] = {"build",    "run",  "stdin",   "compare", "check",
                                          "in-place", "save", "project", "kernel"};
    ProjectSpec *spec = &bundle->spec;
    for (size_t i = 0; i < G_N_ELEMENTS(settled); i++)
        if (cli_is_given(cli, settled[i]))
            return cli_usage_error(cli, "--%s cannot be used with a bundle", settled[i]);
    if (spec->build && (cli_is_given(cli, "cc") || cli_is_given(cli, "flags") ||
                        cli_is_given(cli, "args") || cli_is_given(cli, "launcher")))
        return cli_usage_error(cli, "this bundle has its own build; choose its compiler in the "
                                    "environment, as with CC=clang");
    StringList flags = {0};
    if (!cli_words(cli, "flags", &flags) ||
        (cli_is_given(cli, "args") &&
         !wordlist_split(cli->arena, cli_text(cli, "args"), &spec->arguments)) ||
        (cli_is_given(cli, "launcher") &&
         !wordlist_split(cli->arena, cli_text(cli, "launcher"), &spec->launcher)))
        return cli_usage_error(cli, "an option has an unclosed quote");
    for (int i = 0; i < flags.count; i++) {
        if (g_regex_match_simple("^-([DUI]|include|fwrapv|fno-strict-|std=)", flags.items[i], 0, 0))
            return cli_usage_error(
                cli, "%s changes what the source means; give it to `whet bundle`", flags.items[i]);
        VECTOR_PUSH(cli->arena, &spec->flags, flags.items[i]);
    }
    if (cli_is_given(cli, "cc")) {
        const char *compiler = cli_text(cli, "cc");
        spec->compiler =
            strchr(compiler, '/') ? path_absolute(cli->arena, NULL, compiler) : compiler;
    }
    if (cli_is_given(cli, "threads"))
        spec->threads = (int)cli_integer(cli, "threads");
    if (cli_is_given(cli, "tolerance"))
        spec->tolerance.relative = cli_number(cli, "tolerance");
    if (cli_is_given(cli, "absolute-tolerance"))
        spec->tolerance.absolute = cli_number(cli, "absolute-tolerance");
    if (cli_is_given(cli, "args") || cli_is_given(cli, "launcher"))
        bundle->captured = NULL;
    spec->timeout = cli_number(cli, "timeout");
    spec->is_unconfined = cli_is_given(cli, "unconfined");
    return STATUS_OK;
}

/* For a header of a version 1 bundle, which does not name its includer. May give NULL. */
static const char *find_includer(Arena *arena, const Project *project, const char *header)
{
    const ProjectFiles *files = project_files(project);
    const char *ending = arena_printf(arena, "/%s", header), *found = NULL, *includer = NULL;
    ProjectFiles includers = {0};
    for (int i = 0; i < files->count; i++) {
        StringList names = headers_of(arena, &files->items[i]);
        for (int k = 0; k < names.count; k++) {
            const char *path =
                path_absolute(arena, files->items[i].options.directory, names.items[k]);
            if (g_str_has_suffix(path, ending)) {
                found = path;
                VECTOR_PUSH(arena, &includers, files->items[i]);
                break;
            }
        }
    }
    headers_read(arena, found, &includers, false, &includer, &(Diag){0});
    return includer;
}

static bool read_hot_files(Cli *cli, const Bundle *bundle, Job *job)
{
    for (int i = 0; i < bundle->hot.count; i++) {
        BundleFile hot = bundle->hot.items[i];
        if (!hot.includer && file_kind(hot.path) == FILE_HEADER)
            hot.includer = find_includer(cli->arena, job->project, hot.path);
        const ProjectFile *file = project_find_file(job->project, hot.path, hot.includer);
        if (!file || !units_read(cli->arena, job->project, &job->survey.units, file, &cli->diag)) {
            cli_fail(cli,
                     file ? "the bundle's %s cannot be read on this machine"
                          : "the build here does not use the bundle's %s",
                     hot.path);
            return false;
        }
    }
    return true;
}

Status cli_open_bundle(Cli *cli, Recipe *recipe, TuneOptions *options, Job *job)
{
    Bundle bundle;
    process_catch_interrupts();
    const char *problem = bundle_open(cli->arena, cli->operands.items[0], &bundle);
    if (problem)
        return cli_fail(cli, "%s", problem);
    Status status = override_spec(cli, &bundle);
    if (status != STATUS_OK)
        return status;
    options->output = path_absolute(cli->arena, NULL, options->output);
    options->store = path_absolute(cli->arena, NULL, options->store);
    options->captured = recipe ? NULL : bundle.captured;
    if (chdir(bundle.tree) != 0)
        return cli_fail(cli, "the bundle holds no program: %s", g_strerror(errno));
    *job = (Job){.arena = cli->arena, .diag = &cli->diag, .context = cli_pass_context(cli)};
    job->context.threads = bundle.spec.threads;
    job->context.may_reassociate |= bundle.may_reassociate;
    job->context.has_fast_math |= bundle.has_fast_math;
    if (!recipe)
        recipe = recipe_load(cli->arena, bundle.recipe, &cli->diag);
    job->project = recipe ? cli_open_and_run(cli, &bundle.spec, &job->survey.seconds) : NULL;
    return job->project && read_hot_files(cli, &bundle, job) && job_adopt(job, recipe)
               ? STATUS_OK
               : STATUS_FAILED;
}
