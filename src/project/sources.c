/* The project's list of source files: finding one by any spelling of its path, and adding headers.
 */
#include "project/internal.h"

#include "base/files.h"

#include <string.h>

void project_list_other_sources(Project *project)
{
    StringList all = {0};
    for (int i = 0; i < project->files.count; i++)
        if (file_kind(project->files.items[i].path) == FILE_FORTRAN)
            VECTOR_PUSH(project->arena, &all, project->files.items[i].full_path);
    for (int i = 0; i < project->files.count; i++) {
        ProjectFile *file = &project->files.items[i];
        for (int j = 0; j < all.count && file_kind(file->path) == FILE_FORTRAN; j++)
            if (all.items[j] != file->full_path)
                VECTOR_PUSH(project->arena, &file->options.other_sources, all.items[j]);
    }
}

const char *project_real_path(Arena *arena, const Project *project, const char *path)
{
    const size_t skipped = strlen(project->exposed);
    if (!path_inside(project->exposed, path))
        path = arena_printf(arena, "%s%s", project->exposed,
                            sandbox_real_path(arena, project->sandbox, path));
    const char *real = path_real(arena, path);
    return real && path_inside(project->exposed, real) ? real + skipped : real;
}

static bool have_same_text(const char *a, const char *b)
{
    g_autofree char *one = NULL, *other = NULL;
    return g_file_get_contents(a, &one, NULL, NULL) && g_file_get_contents(b, &other, NULL, NULL) &&
           strcmp(one, other) == 0;
}

/* Of two files that a copy may have come from, neither is taken. */
const char *project_source_path(Arena *arena, const Project *project, const char *path)
{
    const char *real = project_real_path(arena, project, path), *origin = NULL;
    if (!real || !project->spec.build || g_file_test(real, G_FILE_TEST_EXISTS))
        return real;
    const StringList *files = sandbox_tree_files(project->sandbox);
    for (int i = 0; i < files->count; i++) {
        if (strcmp(path_name(files->items[i]), path_name(real)) != 0 ||
            !have_same_text(files->items[i], arena_printf(arena, "%s%s", project->exposed, real)))
            continue;
        if (origin)
            return real;
        origin = files->items[i];
    }
    return origin ? origin : real;
}

static const ProjectFile *find_known(const Project *project, const char *path)
{
    Arena *arena = arena_new();
    const char *real = project_source_path(arena, project, path_join(arena, project->home, path));
    const ProjectFile *found = NULL;
    for (int i = 0; i < project->files.count && !found; i++) {
        const ProjectFile *file = &project->files.items[i];
        if (strcmp(file->path, path) == 0 ||
            (real && g_strcmp0(path_inside(project->root, real), file->patch_path) == 0))
            found = file;
    }
    arena_free(arena);
    return found;
}

/* The first compiled file that mentions the header's name; failing that, the first of all. */
static const ProjectFile *guess_includer(const Project *project, const char *header)
{
    for (int i = 0; i < project->compiled_count; i++) {
        g_autofree char *text = NULL;
        if (g_file_get_contents(project->files.items[i].full_path, &text, NULL, NULL) &&
            strstr(text, path_name(header)))
            return &project->files.items[i];
    }
    return &project->files.items[0];
}

const ProjectFile *project_find_file(Project *project, const char *path, const char *includer)
{
    Arena *arena = project->arena;
    const ProjectFile *file = find_known(project, path);
    const char *full =
        file ? NULL : project_source_path(arena, project, path_join(arena, project->home, path));
    if (!full)
        return file;
    const char *inside = path_inside(project->root, full);
    if (!inside || g_str_has_prefix(full, "/usr/include/") || g_str_has_prefix(full, "/usr/lib/") ||
        !g_file_test(path_join(arena, project->root, inside), G_FILE_TEST_IS_REGULAR))
        return NULL;
    const ProjectFile *source = includer ? find_known(project, includer) : NULL;
    if (!source)
        source = guess_includer(project, full);
    if (file_kind(source->path) == FILE_FORTRAN)
        return NULL;
    const char *near = path_inside(project->home, full);
    ProjectFile header = {near ? near : full, full, inside, source->options};
    if (project->spec.build)
        header.full_path = arena_printf(arena, "%s%s", project->exposed, full);
    header.options.includer = source->full_path;
    VECTOR_PUSH(arena, &project->files, header);
    return &project->files.items[project->files.count - 1];
}

/* Under -H a compiler names each header that it reads, after a dot for each level. */
static void find_headers(Arena *arena, Project *project, ProjectFile file)
{
    Command command =
        process_command(arena, file.options.compiler, "-M", "-H", file.full_path, NULL);
    command.directory = file.options.directory;
    sandbox_guard(arena, project_sandbox(project), &command);
    for (int i = 0; i < file.options.flags.count; i++)
        VECTOR_PUSH(arena, &command.arguments, file.options.flags.items[i]);
    g_auto(GStrv) lines = g_strsplit(process_run(arena, &command).errors, "\n", -1);
    for (char **line = lines; *line; line++) {
        const char *end = *line + strspn(*line, ".");
        if (end > *line && *end == ' ')
            project_find_file(project, path_absolute(arena, command.directory, end + 1),
                              file.full_path);
    }
}

void project_find_headers(Project *project)
{
    for (int i = 0; i < project->compiled_count && !project->has_all_headers; i++) {
        Arena *arena = arena_new();
        const ProjectFile *file = &project->files.items[i];
        if (file->options.compiler && file_kind(file->path) != FILE_FORTRAN)
            find_headers(arena, project, *file);
        arena_free(arena);
    }
    project->has_all_headers = !process_is_interrupted();
}

StringList project_sources_in_order(Arena *arena, const Project *project)
{
    StringList paths = {0};
    for (int i = 0; i < project->order.count; i++)
        VECTOR_PUSH(arena, &paths, project->files.items[project->order.items[i]].path);
    return paths;
}
