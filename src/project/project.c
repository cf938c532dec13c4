/* Opening a project and its sandbox, and reading its fields. */
#include "project/internal.h"

#include "base/files.h"
#include "project/compare.h"
#include "project/sandbox/launchers.h"

#include <string.h>

/* The results folder may also be one that the program needs, such as the current one. */
static bool holds_results(Arena *arena, const char *folder)
{
    return g_file_test(path_join(arena, folder, "result.json"), G_FILE_TEST_EXISTS) ||
           g_file_test(path_join(arena, folder, "trials.db"), G_FILE_TEST_EXISTS);
}

static void add_command(Arena *arena, StringList *commands, const char *start, StringList words)
{
    VECTOR_PUSH(arena, commands,
                arena_printf(arena, "%s %s", start ? start : "",
                             process_describe(arena, &(Command){.arguments = words})));
}

/* A build that compiles whatever it finds must not find the files that whet rewrote last time. */
static const char *open_sandbox(Project *project)
{
    Arena *arena = project->arena;
    const ProjectSpec *spec = &project->spec;
    SandboxOrder order = {project->home, .shared = spec->shared, .is_tree = spec->build != NULL,
                          .is_unconfined = spec->is_unconfined};
    const char *const texts[] = {spec->build, spec->run, spec->check};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        add_command(arena, &order.commands, texts[i], (StringList){0});
    add_command(arena, &order.commands, NULL, spec->launcher);
    add_command(arena, &order.commands, "cc", spec->flags);
    add_command(arena, &order.commands, "program", spec->arguments);
    const char *results = spec->build && spec->output ? path_real(arena, spec->output) : NULL;
    if (results && path_inside(project->home, path_folder(arena, results)) &&
        holds_results(arena, results))
        order.hidden = results;
    const char *problem = NULL;
    project->sandbox = sandbox_open(arena, &order, &problem);
    if (project->sandbox)
        project->scratch = sandbox_scratch(project->sandbox);
    return problem;
}

Project *project_open(Arena *arena, const ProjectSpec *spec, Diag *diag)
{
    Project *project = ARENA_NEW(arena, Project);
    const char *problem = NULL, *home = path_real(arena, ".");
    *project = (Project){.arena = arena, .spec = *spec, .home = home, .root = home};
    project->families = arena_string_table(arena);
    project->reference = reference_new(arena, spec->tolerance);
    if ((spec->run && launcher_starts_ranks(spec->run)) ||
        (spec->launcher.count > 0 && launcher_starts_ranks(spec->launcher.items[0])))
        reference_expect_ranks(project->reference);
    if (!home)
        problem = "the current folder no longer exists";
    else if (spec->input && !g_file_test(spec->input, G_FILE_TEST_IS_REGULAR))
        problem = arena_printf(arena, "the input file %s is missing or not a file", spec->input);
    else
        problem = open_sandbox(project);
    if (!problem) {
        problem = project_build_original(project);
        if (problem && g_str_has_prefix(problem, "this command"))
            problem = arena_printf(arena, "the program does not build: %s", problem);
    }
    if (!problem)
        return project;
    diag_error(diag, NOWHERE, "%s", process_is_interrupted() ? "interrupted" : problem);
    return NULL;
}

const ProjectSpec *project_spec(const Project *project)
{
    return &project->spec;
}

Tolerance project_tolerance(const Project *project)
{
    return project->spec.tolerance;
}

const ProjectFiles *project_files(const Project *project)
{
    return &project->files;
}

const char *project_root(const Project *project)
{
    return strcmp(project->root, project->home) == 0 ? "." : project->root;
}

const StringList *project_notes(const Project *project)
{
    return &project->notes;
}

const char *project_scratch(const Project *project)
{
    return project->scratch;
}

const Build *project_original(Project *project)
{
    return &project->original->build;
}

Reference *project_reference(Project *project)
{
    return project->reference;
}

Sandbox *project_sandbox(const Project *project)
{
    return project->sandbox;
}

const char *project_fault(const Project *project)
{
    return project->fault;
}
