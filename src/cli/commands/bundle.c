/* whet bundle: pack a program to be tuned elsewhere. */
#include "tune/bundle/bundle.h"
#include "base/json.h"
#include "cli/output.h"
#include "cli/program.h"
#include "tune/bundle/gather.h"

static const CliOption options[] = {
    {"output", 'o', OPTION_TEXT, "FILE", "where it goes", .fallback = "program" BUNDLE_SUFFIX},
    {"add", 0, OPTION_TEXTS, "PATH",
     .help = "another file or folder that the program reads; may be repeated"},
    {0},
};

static Status pack(Cli *cli, const Job *job, const char *path)
{
    Bundle bundle = {.spec = *project_spec(job->project),
                     .may_reassociate = job->context.may_reassociate,
                     .has_fast_math = job->context.has_fast_math,
                     .recipe = recipe_source(job->recipe)};
    for (int i = 0; i < job->survey.units.count; i++) {
        const char *name = job->survey.units.items[i]->source->path;
        const char *includer = project_find_file(job->project, name, NULL)->options.includer;
        const ProjectFile *source =
            includer ? project_find_file(job->project, includer, NULL) : NULL;
        VECTOR_PUSH(cli->arena, &bundle.hot, (BundleFile){name, source ? source->path : NULL});
    }
    StringList extra = cli_texts(cli, "add");
    StringList files = {0};
    const char *problem = gather_files(cli->arena, job->project, &extra, &files);
    if (!problem)
        problem = tune_capture(cli->arena, job->project, job->recipe, &job->context,
                               &job->survey.units, &bundle.captured);
    if (!problem)
        problem = bundle_write(cli->arena, &bundle, &files, path);
    if (problem)
        return cli_fail(cli, "%s", problem);
    if (cli_is_given(cli, "json"))
        cli_print_json(json_pack("{so si}", "bundle", json_text(path), "files", files.count));
    else
        printf("Packed %d file%s, the recipe and its captured calls. Tune it with: whet tune %s\n",
               files.count, files.count == 1 ? "" : "s", path);
    return STATUS_OK;
}

static Status run(Cli *cli)
{
    ProjectSpec spec;
    Job job;
    Recipe *recipe = NULL;
    const char *path = cli_text(cli, "output");
    if (!g_str_has_suffix(path, BUNDLE_SUFFIX))
        return cli_usage_error(cli, "a bundle's name ends in %s", BUNDLE_SUFFIX);
    Status status = cli_program(cli, &spec);
    if (status != STATUS_OK || (status = output_check(cli, "output")) != STATUS_OK)
        return status;
    const char *problem = bundle_check_older(cli->arena, path);
    if (problem)
        return cli_fail(cli, "%s", problem);
    if ((cli_is_given(cli, "recipe") && !cli_recipe(cli, &recipe)) ||
        cli_open_job(cli, &spec, &job) != STATUS_OK ||
        !(recipe ? job_adopt(&job, recipe) : job_plan(&job, "recipe.lua")))
        return STATUS_FAILED;
    return pack(cli, &job, path);
}

const CliCommand command_bundle = {
    .name = "bundle",
    .operands = "[FILE...]",
    .most_operands = CLI_ANY,
    .summary = "pack a program, its recipe and its data, to be tuned elsewhere",
    .description =
        "Without --recipe one is planned. `whet tune` takes the bundle on any machine "
        "that has whet, a compiler and, for C and C++, libclang. It does not need your folder.",
    .example = "whet bundle solver.c --args 2000 -o solver.whet\n"
               "whet tune solver.whet --cc clang",
    .options = {options, cli_recipe_options, cli_compile_options, cli_program_options,
                cli_path_options, cli_pass_options, cli_json_options},
    .run = run,
};
