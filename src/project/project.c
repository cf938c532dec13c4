/* Opening a project, its list of files, and what is common to both ways of building. */
#include "project/internal.h"

#include "base/files.h"
#include "project/command_lines.h"
#include "project/compare.h"
#include "project/interpreted.h"
#include "project/runtime.h"

#include <string.h>

/* A source tree is copied whole; of the folder that loose files are run from, which may be a home
 * folder, only the near and small part. */
static const MirrorLimits TREE_LIMITS = {200000, (int64_t)4 << 30, 1 << 30, {0}};
static const MirrorLimits FOLDER_LIMITS = {2000, 256 << 20, 128 << 20, {0}};

void strings_append(Arena *arena, StringList *list, const StringList *more)
{
    for (int i = 0; i < more->count; i++)
        VECTOR_PUSH(arena, list, more->items[i]);
}

bool strings_have_prefix(const StringList *list, const char *prefix)
{
    for (int i = 0; i < list->count; i++)
        if (g_str_has_prefix(list->items[i], prefix))
            return true;
    return false;
}

const FileText *version_file(const Version *version, const char *path)
{
    for (int i = 0; i < version->files.count; i++)
        if (strcmp(version->files.items[i].path, path) == 0)
            return &version->files.items[i];
    return NULL;
}

bool version_has_header(const Project *project, const Version *version)
{
    for (int i = project->compiled_count; i < project->files.count; i++)
        if (version_file(version, project->files.items[i].path))
            return true;
    return false;
}

static void remove_build(void *directory)
{
    folder_remove(directory);
}

static Built *build(Arena *arena, Project *project, const Version *version, bool afresh)
{
    Built *built = ARENA_NEW(arena, Built);
    char *directory = arena_printf(arena, "%s/build-%d", project->scratch, project->builds++);
    *built = (Built){.build.directory = arena_defer(arena, directory, remove_build),
                     .arena = arena,
                     .version = *version};
    built->build.error = folder_make(arena, directory);
    if (!built->build.error && interpreted_is(&project->spec))
        built->build.error = interpreted_build(project, built);
    else if (!built->build.error)
        built->build.error = project->spec.build ? watched_build(project, built, afresh)
                                                 : direct_build(project, built, afresh);
    Command *command = &built->build.command;
    command->directory = project->mirror.path;
    command->input = project->spec.input;
    command->timeout = project->spec.timeout;
    if (project->spec.threads > 0)
        VECTOR_PUSH(arena, &command->environment,
                    arena_printf(arena, "OMP_NUM_THREADS=%d", project->spec.threads));
    return built;
}

const Build *project_build(Arena *arena, Project *project, const Version *version)
{
    if (version->files.count + version->flags.count + version->link_objects.count == 0 &&
        !version->compiler)
        return project_original(project);
    return &build(arena, project, version, false)->build;
}

const Build *project_rebuild(Arena *arena, Project *project)
{
    return &build(arena, project, &(Version){0}, true)->build;
}

/* The results folder may also be one that the program needs, such as the current one. */
static bool holds_results(Arena *arena, const char *folder)
{
    return g_file_test(path_join(arena, folder, "result.json"), G_FILE_TEST_EXISTS) ||
           g_file_test(path_join(arena, folder, "trials.db"), G_FILE_TEST_EXISTS);
}

static const char *open_mirror(Project *project)
{
    Arena *arena = project->arena;
    const ProjectSpec *spec = &project->spec;
    MirrorLimits limits = spec->build ? TREE_LIMITS : FOLDER_LIMITS;
    VECTOR_PUSH(arena, &limits.skipped, project->scratch);
    const char *results = spec->output ? path_real(arena, spec->output) : NULL;
    if (results && holds_results(arena, results))
        VECTOR_PUSH(arena, &limits.skipped, results);
    /* Build files escape spaces in ways of their own, so the path that goes into them has none. */
    const char *path = arena_printf(arena, "%s/work%s", project->scratch,
                                    g_strdelimit(arena_strdup(arena, project->home), " ", '_'));
    project->mirror =
        (Mirror){project->home, path_absolute(arena, NULL, "."), path_absolute(arena, NULL, path)};
    project->pristine = mirror_survey(arena, &project->mirror, &limits);
    if (spec->build && mirror_is_partial(project->pristine))
        VECTOR_PUSH(arena, &project->notes,
                    "the folder is too large to copy whole, so its largest or deepest files were "
                    "used in place");
    return mirror_restore(arena, &project->mirror, project->pristine);
}

static void introduce_companions(Project *project)
{
    StringList all = {0};
    for (int i = 0; i < project->files.count; i++)
        if (file_kind(project->files.items[i].path) == FILE_FORTRAN)
            VECTOR_PUSH(project->arena, &all, project->files.items[i].full_path);
    for (int i = 0; i < project->files.count; i++) {
        ProjectFile *file = &project->files.items[i];
        for (int j = 0; j < all.count && file_kind(file->path) == FILE_FORTRAN; j++)
            if (all.items[j] != file->full_path)
                VECTOR_PUSH(project->arena, &file->options.companions, all.items[j]);
    }
}

static const char *build_original(Project *project)
{
    Arena *arena = project->arena;
    Built *original = build(arena, project, &(Version){0}, true);
    const char *error = original->build.error;
    if (error && project->spec.build && strstr(error, "../") &&
        (strstr(error, "No such file") || strstr(error, "No rule")))
        return arena_printf(arena,
                            "%s\nwhet builds in a copy of the current folder; if the build uses "
                            "files above it, start whet at the top of the source tree",
                            error);
    project->original = original;
    introduce_companions(project);
    mirror_link_surroundings(arena, &project->mirror);
    return error;
}

Project *project_open(Arena *arena, const ProjectSpec *spec, Diag *diag)
{
    Project *project = ARENA_NEW(arena, Project);
    const char *problem = NULL, *home = path_real(arena, ".");
    *project = (Project){.arena = arena, .spec = *spec, .home = home, .root = home};
    project->reference = reference_new(arena, spec->tolerance);
    if (!home)
        problem = "the current folder no longer exists";
    else if (spec->input && !g_file_test(spec->input, G_FILE_TEST_IS_REGULAR))
        problem = arena_printf(arena, "the input file %s is missing or not a file", spec->input);
    else
        project->scratch = folder_temporary(arena, &problem);
    if (!problem)
        problem = open_mirror(project);
    if (!problem) {
        problem = build_original(project);
        if (problem && g_str_has_prefix(problem, "this command"))
            problem = arena_printf(arena, "the program does not build: %s", problem);
    }
    if (!problem)
        return project;
    diag_error(diag, NOWHERE, "%s", process_is_interrupted() ? "interrupted" : problem);
    return NULL;
}

static const ProjectFile *find_known(const Project *project, const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    for (int i = 0; i < project->files.count; i++) {
        const ProjectFile *file = &project->files.items[i];
        g_autofree char *other = realpath(file->full_path, NULL);
        if (strcmp(file->path, path) == 0 || (real && g_strcmp0(real, other) == 0))
            return file;
    }
    return NULL;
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
    const char *base = project->spec.build ? project->mirror.path : project->home;
    const char *full = path_real(arena, path_join(arena, base, path));
    const ProjectFile *file = find_known(project, path);
    if (file || !full || (file = find_known(project, full)))
        return file;
    const char *inside = path_inside(project->spec.build ? base : project->root, full);
    if (!inside || g_str_has_prefix(full, "/usr/include/") || g_str_has_prefix(full, "/usr/lib/") ||
        !g_file_test(path_join(arena, project->root, inside), G_FILE_TEST_IS_REGULAR))
        return NULL;
    const ProjectFile *source = includer ? find_known(project, includer) : NULL;
    if (!source)
        source = guess_includer(project, full);
    if (file_kind(source->path) == FILE_FORTRAN)
        return NULL;
    const char *near = path_inside(base, full);
    ProjectFile header = {near ? near : full, full, inside, source->options};
    header.options.includer = source->full_path;
    VECTOR_PUSH(arena, &project->files, header);
    return &project->files.items[project->files.count - 1];
}

const char *project_preload(Arena *arena, Project *project, const EmbeddedFile *source,
                            StringList *environment)
{
    const char *path = path_join(arena, project->scratch, source->name);
    const char *library = arena_printf(arena, "%s.so", path);
    if (strpbrk(library, " :"))
        return arena_printf(arena,
                            "libraries cannot be preloaded from %s, which has a space or a colon "
                            "in it; set TMPDIR to another folder",
                            project->scratch);
    if (!g_file_test(library, G_FILE_TEST_EXISTS)) {
        const Runtime runtime = {.files = source, .count = 1, .kind = RUNTIME_LIBRARY};
        const char *problem = runtime_build(arena, &runtime, project->scratch, NULL);
        if (problem)
            return problem;
    }
    const char *others = g_getenv("LD_PRELOAD"), *sanitizer = g_getenv("ASAN_OPTIONS");
    VECTOR_PUSH(arena, environment,
                arena_printf(arena, "LD_PRELOAD=%s %s", library, others ? others : ""));
    VECTOR_PUSH(arena, environment,
                arena_printf(arena, "ASAN_OPTIONS=%s:verify_asan_link_order=0",
                             sanitizer ? sanitizer : ""));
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
