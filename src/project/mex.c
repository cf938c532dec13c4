/* Builds the MEX functions of a version of a MATLAB program. A function's name depends on its code,
 * so each is built once, as is the runtime. */
#include "project/mex.h"

#include "base/files.h"

const char *project_place_of_added(Arena *arena, const Project *project, const NewSource *added)
{
    const ProjectFile file = {.full_path = path_absolute(arena, project->home, added->path)};
    return project_place_of(arena, project, &file);
}

static const char *make(Arena *arena, const Command *command, const char *product)
{
    if (path_exists(product))
        return NULL;
    ProcessResult result = process_run(arena, command);
    if (process_succeeded(&result))
        return NULL;
    folder_remove(product);
    return process_describe_failure(arena, command, &result);
}

static const char *build_function(Arena *arena, const char *folder, const char *source)
{
    const char *runtime = path_join(arena, folder, SOURCES_RUNTIME);
    const char *object = arena_printf(arena, "%s.o", runtime);
    Command compile = sources_compiler(arena), link = sources_command(arena, source, object);
    Command rest = process_command(arena, "-c", runtime, "-o", object, NULL);
    strings_append(arena, &compile.arguments, &rest.arguments);
    const char *problem = make(arena, &compile, object);
    return problem ? problem : make(arena, &link, sources_product(arena, source));
}

static const char *put_function(Arena *arena, Project *project, const char *source,
                                const char *place)
{
    const Layer *layer = sandbox_layer(project->sandbox);
    size_t size = 0;
    const char *bytes = file_read(arena, sources_product(arena, source), &size);
    const char *problem = layer_put(arena, layer, sources_product(arena, place), "");
    return problem ? problem
                   : file_write(arena, layer_path(arena, layer, sources_product(arena, place)),
                                bytes, (gssize)size);
}

const char *mex_put_version(Project *project, const Built *built)
{
    Arena *arena = built->arena;
    const NewSources *added = &built->version.added;
    const char *folder = path_join(arena, project->scratch, "mex"), *problem = NULL;
    StringList sources = {0}, places = {0};
    for (int i = 0; i < added->count && !problem; i++) {
        const char *source = path_join(arena, folder, path_name(added->items[i].path));
        problem = file_write(arena, source, added->items[i].text, -1);
        if (!added->items[i].is_function)
            continue;
        const char *place = project_place_of_added(arena, project, &added->items[i]);
        layer_adopt(sandbox_layer(project->sandbox), path_folder(arena, place));
        VECTOR_PUSH(arena, &sources, source);
        VECTOR_PUSH(arena, &places, place);
    }
    for (int i = 0; i < sources.count && !problem; i++)
        problem = build_function(arena, folder, sources.items[i]);
    problem = problem ? problem : project_put_version(project, built, NULL, false);
    for (int i = 0; i < sources.count && !problem; i++)
        problem = put_function(arena, project, sources.items[i], places.items[i]);
    return problem;
}
