/* Starting a built program in the sandbox, and checking that it is the one that was just built. */
#include "project/internal.h"

#include <string.h>

static ProcessResult not_started(const char *problem)
{
    return (ProcessResult){.end = PROCESS_NOT_STARTED,
                           .output = "",
                           .errors = problem,
                           .errors_size = strlen(problem)};
}

/* The executables, libraries and objects among the files that the user's own build made. */
static StringList list_products(Arena *arena, const Project *project)
{
    const StringList made =
        snapshot_new_files(arena, project->original->build.state, project->pristine);
    StringList products = {0};
    for (int i = 0; i < made.count; i++) {
        g_autoptr(GMappedFile) file = g_mapped_file_new(
            arena_printf(arena, "%s%s", project->exposed, made.items[i]), FALSE, NULL);
        const char *bytes =
            file && g_mapped_file_get_length(file) > 8 ? g_mapped_file_get_contents(file) : NULL;
        if (bytes && (memcmp(bytes, "\177ELF", 4) == 0 || memcmp(bytes, "!<arch>", 7) == 0))
            VECTOR_PUSH(arena, &products, made.items[i]);
    }
    return products;
}

/* Otherwise every version would run the same stale program, as fast as the original and alike. */
static void check_products_ran(Project *project, const StringList *products)
{
    Arena *arena = project->arena;
    if (!sandbox_found(arena, project->sandbox, &project->programs) || project->programs.count > 0)
        return;
    const char *example = NULL;
    for (int i = 0; i < products->count; i++)
        if (!example || (!strstr(products->items[i], "/CMakeFiles/") &&
                         file_kind(products->items[i]) != FILE_OBJECT))
            example = sandbox_name(arena, project->sandbox, products->items[i]);
    project->fault = arena_printf(
        arena, "`%s` runs nothing that `%s` has just built%s%s, so no change would reach it",
        project->spec.run, project->spec.build, example ? ", such as " : "",
        example ? example : "");
}

static ProcessResult run_once(Arena *arena, Project *project, const Build *build,
                              const Command *command, const StringList *sought,
                              SandboxReview *review)
{
    *review = (SandboxReview){0};
    const char *problem = sandbox_enter(arena, project->sandbox, build->state);
    if (problem) {
        project->fault = arena_strdup(project->arena, problem);
        return not_started(problem);
    }
    if (sought)
        sandbox_seek(project->sandbox, sought);
    const ProcessResult result = process_run(arena, command);
    *review = sandbox_review(arena, project->sandbox);
    return result;
}

ProcessResult project_execute(Arena *arena, Project *project, const Build *build,
                              const Command *command)
{
    if (project->fault || build->error)
        return not_started(project->fault ? project->fault : build->error);
    const bool seeks =
        project->spec.build && !project->has_run && build == project_original(project);
    const StringList products = seeks ? list_products(arena, project) : (StringList){0};
    SandboxReview review = {.must_repeat = true};
    ProcessResult result;
    while (review.must_repeat)
        result = run_once(arena, project, build, command, seeks ? &products : NULL, &review);
    const char *cause =
        project_take_review(project, &review, !process_succeeded(&result) || review.escape);
    project->has_run |= seeks;
    if (seeks && !project->fault && process_succeeded(&result))
        check_products_ran(project, &products);
    if (project->fault)
        return not_started(project->fault);
    if (cause) {
        result.errors = arena_printf(arena, "%s%s\n", result.errors, cause);
        result.errors_size = strlen(result.errors);
    }
    return result;
}

StringList project_programs(Arena *arena, Project *project, const Build *build)
{
    StringList paths = {0};
    if (sandbox_enter(arena, project->sandbox, build->state))
        return paths;
    for (int i = 0; i < project->programs.count; i++)
        VECTOR_PUSH(
            arena, &paths,
            sandbox_locate(arena, project->sandbox,
                           sandbox_path(arena, project->sandbox, project->programs.items[i])));
    return paths;
}
