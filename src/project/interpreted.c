/* Puts a version of a MATLAB program in place, and collects what its runs leave. */
#include "project/interpreted.h"

#include "base/files.h"
#include "lang/matlab/forms.h"
#include "project/internal.h"
#include "project/mex.h"
#include "project/runtime.h"

#include <string.h>

static const EmbeddedFile runner[] = {
#include "project_matlab.inc"
};

bool interpreted_is(const ProjectSpec *spec)
{
    return !spec->build && spec->files.count > 0 && g_str_has_suffix(spec->files.items[0], ".m");
}

static const char *add_file(Project *project, const char *given)
{
    Arena *arena = project->arena;
    const char *problem = NULL, *full = path_absolute(arena, project->home, given);
    if (!source_load(arena, given, &problem))
        return arena_printf(arena, "cannot read %s: %s", given, problem);
    if (!g_str_has_suffix(given, ".m"))
        return arena_printf(arena, "%s is not a MATLAB file, as the first one is", given);
    for (int i = 0; i < project->files.count; i++)
        if (strcmp(project->files.items[i].full_path, full) == 0)
            return NULL;
    const char *inside = path_inside(project->home, full);
    VECTOR_PUSH(arena, &project->files,
                (ProjectFile){.path = inside ? inside : given, .full_path = full});
    return NULL;
}

static bool names_all(const Unit *unit, const char *dotted)
{
    g_auto(GStrv) parts = g_strsplit(dotted, ".", -1);
    for (char **part = parts; *part; part++)
        if (!g_hash_table_contains(unit->names, *part))
            return false;
    return true;
}

/* The functions that a file names belong to the program too, if they are beside it, or on its
 * search path and below the current folder or the first file's. */
static void add_named(Project *project, int index, const ReadOptions *options)
{
    Arena *arena = project->arena;
    const ProjectFile file = project->files.items[index];
    const Unit *unit = language_read(arena, file.full_path, options, &(Diag){0});
    if (!unit)
        return;
    const char *top = path_folder(arena, project->files.items[0].full_path),
               *beside = path_folder(arena, file.full_path);
    GHashTable *paths = ((const MatlabFile *)unit->details)->paths;
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(paths), (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next) {
        const char *path = g_hash_table_lookup(paths, name->data);
        if (names_all(unit, name->data) && (path_inside(project->home, path) ||
                                            path_inside(top, path) || path_inside(beside, path)))
            add_file(project, path);
    }
}

static const char *list_files(Project *project)
{
    for (int i = 0; i < project->spec.files.count; i++) {
        const char *problem = add_file(project, project->spec.files.items[i]);
        if (problem)
            return problem;
    }
    /* The files that the user gave may change the search path of all. */
    StringList entries = {0};
    for (int i = 0; i < project->files.count; i++)
        VECTOR_PUSH(project->arena, &entries, project->files.items[i].full_path);
    const ReadOptions options = {
        .flags = project->spec.flags, .directory = project->home, .other_sources = entries};
    for (int i = 0; i < project->files.count; i++) {
        project->files.items[i].options = options;
        add_named(project, i, &options);
    }
    project->compiled_count = project->files.count;
    direct_choose_root(project);
    return NULL;
}

static const char *place_of(const Project *project, const Built *built, const ProjectFile *file)
{
    return sandbox_path(built->arena, project->sandbox,
                        project_place_of(built->arena, project, file));
}

static const char *quote(Arena *arena, const char *text)
{
    GString *quoted = g_string_append(arena_string(arena), text);
    g_string_replace(quoted, "'", "''", 0);
    return arena_printf(arena, "'%s'", quoted->str);
}

/* Appends to `start` what lets the engine find the files that the user gave. */
static void add_paths(const Project *project, const Built *built, GString *start)
{
    Arena *arena = built->arena;
    const char *home = sandbox_path(arena, project->sandbox, project->home);
    for (int i = 0; i < project->files.items[0].options.other_sources.count; i++) {
        const char *folder = path_folder(arena, place_of(project, built, &project->files.items[i]));
        const char *line = arena_printf(arena, "addpath(%s);\n", quote(arena, folder));
        if (strcmp(folder, home) != 0 && !strstr(start->str, line))
            g_string_append(start, line);
    }
}

bool interpreted_by_matlab(const char *engine)
{
    return engine && g_str_has_prefix(path_name(engine), "matlab");
}

/* A file of functions is started by calling the first. */
static const char *entry_call(const Project *project, const Built *built)
{
    Arena *arena = built->arena;
    const ProjectFile *file = &project->files.items[0];
    const char *name = path_name(file->path);
    const Unit *unit = language_read(arena, file->full_path, &file->options, &(Diag){0});
    bool is_function =
        unit && unit->routines.count > 0 &&
        g_str_has_prefix(unit->source->text + unit->routines.items[0].span.begin, "function");
    const char *stem = arena_strndup(arena, name, strlen(name) - 2);
    if (is_function)
        return arena_printf(arena, "feval(%s);", quote(arena, stem));
    if (interpreted_by_matlab(project->spec.compiler)) /* `run` would change the folder */
        return arena_printf(arena, "%s;", stem);
    return arena_printf(arena, "source(%s);", quote(arena, place_of(project, built, file)));
}

static void write_command(const Project *project, Built *built, const char *start)
{
    Arena *arena = built->arena;
    const ProjectSpec *spec = &project->spec;
    StringList *words = &built->build.command.arguments;
    strings_append(arena, words, &spec->launcher);
    VECTOR_PUSH(arena, words, spec->compiler ? spec->compiler : "octave-cli");
    strings_append(arena, words, &spec->flags);
    const char *found =
        arena_printf(arena, "addpath(%s); whet_start", quote(arena, built->build.directory));
    Command rest =
        interpreted_by_matlab(spec->compiler)
            ? process_command(arena, "-batch", found, NULL)
            : process_command(arena, "--quiet", "--no-history", "--no-window-system", start, NULL);
    strings_append(arena, words, &rest.arguments);
    strings_append(arena, words, &spec->arguments);
}

static const char *build(Project *project, Built *built, bool from_scratch)
{
    (void)from_scratch;
    Arena *arena = built->arena;
    const char *folder = built->build.directory, *path = path_join(arena, folder, "whet_start.m");
    const Tolerance *tolerance = &project->spec.tolerance;
    GString *start = arena_string(arena);
    const char *problem = mex_put_version(project, built);
    add_paths(project, built, start);
    g_string_append_printf(start, "addpath(%s);\nwhet_run('begin', %s, %d);\n",
                           quote(arena, folder), quote(arena, folder),
                           tolerance->absolute > 0 || tolerance->relative > 0);
    /* Either engine also finishes for a program that calls exit: MATLAB runs finish.m first. */
    const bool is_matlab = interpreted_by_matlab(project->spec.compiler);
    g_string_append_printf(start, is_matlab ? "%s\nwhet_finish;\n" : "atexit('whet_finish');\n%s\n",
                           entry_call(project, built));
    const EmbeddedFile files[] = {
        runner[0],
        {"whet_start.m", start->str},
        {"whet_finish.m", "function whet_finish()\n  whet_run('end');\nend\n"},
        {"finish.m", "whet_finish;\n"}};
    if (!problem)
        problem = runtime_write(arena, files, G_N_ELEMENTS(files) - !is_matlab, folder);
    write_command(project, built, path);
    return problem;
}

const Builder builder_interpreted = {list_files, build, NULL};

void interpreted_add_caveats(Arena *arena, const ProjectSpec *spec, const Version *version,
                             StringList *caveats)
{
    if (interpreted_is(spec) && !interpreted_by_matlab(spec->compiler) && version->files.count > 0)
        VECTOR_PUSH(
            arena, caveats,
            "the gain was measured on Octave, and may not hold under MATLAB's JIT compiler");
    if (version->added.count > 0)
        VECTOR_PUSH(arena, caveats,
                    "a compiled loop runs once it is built and its folder is the current one or on "
                    "Octave's path; otherwise, and in MATLAB, the plain loop runs");
}

Seconds interpreted_seconds(Arena *arena, const Build *build)
{
    Seconds seconds = {0};
    const char *text = file_read(arena, path_join(arena, build->directory, "seconds"), NULL);
    for (char *end = NULL; text; text = end) {
        double value = g_ascii_strtod(text, &end);
        if (end == text)
            break;
        VECTOR_PUSH(arena, &seconds, value);
    }
    return seconds;
}

void interpreted_collect(Arena *arena, const Build *build, Outcome *outcome)
{
    const char *path = path_join(arena, build->directory, "variables");
    FileText variables = {.path = "the final variables"};
    variables.text = file_read(arena, path, &variables.size);
    folder_remove(path);
    if (!variables.text)
        return;
    VECTOR_PUSH(arena, &outcome->files, variables);
    Seconds seconds = interpreted_seconds(arena, build);
    if (seconds.count > 0)
        outcome->process.seconds = seconds.items[0];
}
