/* Builds a program by the user's own command, in the mirror, and learns from the compiler calls
 * that it makes which files there are and how each is compiled. */
#include "project/internal.h"

#include "base/files.h"
#include "project/command_lines.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const EmbeddedFile watcher[] = {
#include "project_watch.inc"
};

enum { LARGEST_BUILD_FILE = 16 << 20 };

Command project_shell(Arena *arena, const Project *project, const char *text)
{
    GString *relocated = g_string_append(arena_string(arena), text);
    mirror_relocate(&project->mirror, relocated);
    Command command = process_command(arena, "sh", "-c", relocated->str, NULL);
    command.directory = project->mirror.path;
    command.timeout = project->spec.timeout;
    return command;
}

/* A configured build folder names the user's tree by absolute paths, and would build there. */
static const char *relocate_file(Arena *arena, const Mirror *mirror, const char *path)
{
    struct stat status;
    g_autofree char *bytes = NULL;
    size_t size = 0;
    if (stat(path, &status) != 0 || status.st_size > LARGEST_BUILD_FILE ||
        !g_file_get_contents(path, &bytes, &size, NULL) || strlen(bytes) != size)
        return NULL;
    g_autoptr(GString) text = g_string_new(bytes);
    if (!mirror_relocate(mirror, text))
        return NULL;
    const char *problem = file_write(arena, path, text->str, -1);
    chmod(path, status.st_mode);
    utimensat(AT_FDCWD, path, (struct timespec[]){status.st_atim, status.st_mtim}, 0);
    return problem;
}

/* CMake records the path by which the shell reached the folder, which may differ from today's. */
static void learn_alias(Arena *arena, Mirror *mirror, const char *cache)
{
    static const char key[] = "\nCMAKE_HOME_DIRECTORY:INTERNAL=";
    const char *text = file_read(arena, cache, NULL), *entry = text ? strstr(text, key) : NULL;
    if (!entry)
        return;
    entry += strlen(key);
    const char *path = arena_strndup(arena, entry, strcspn(entry, "\r\n"));
    for (; path[0] == '/' && path[1]; path = path_folder(arena, path))
        if (strcmp(path, mirror->home) != 0 && g_strcmp0(path_real(arena, path), mirror->home) == 0)
            mirror->alias = path;
}

static void touch(const char *path)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    utimensat(AT_FDCWD, path, (struct timespec[]){now, now}, 0);
}

/* Makes the fresh copy build in its own place, and compile every source even if it was up to date.
 */
static const char *prepare(Project *project, const Built *built)
{
    Arena *arena = project->arena;
    Mirror *mirror = &project->mirror;
    StringList files = mirror_files(arena, project->pristine);
    for (int i = 0; i < files.count; i++)
        if (strcmp(path_name(files.items[i]), "CMakeCache.txt") == 0)
            learn_alias(arena, mirror, path_join(arena, mirror->path, files.items[i]));
    const char *problem = NULL;
    for (int i = 0; i < files.count && !problem; i++) {
        const char *path = path_join(arena, mirror->path, files.items[i]);
        FileKind kind = file_kind(path);
        if (file_is_compiled(path))
            touch(path);
        else if (kind == FILE_OTHER)
            problem = relocate_file(arena, mirror, path);
    }
    if (!problem)
        project->pristine =
            mirror_save(arena, mirror, project->pristine,
                        path_join(arena, built->build.directory, "before"), &problem);
    return problem;
}

static const char *lines_variable(Arena *arena, const char *name, const StringList *words)
{
    GString *text = arena_string(arena);
    g_string_printf(text, "%s=", name);
    for (int i = 0; i < words->count; i++)
        g_string_append_printf(text, "%s\n", words->items[i]);
    return text->str;
}

static const char *run_build(Project *project, const Built *built, CompileCalls *calls)
{
    Arena *arena = built->arena;
    const char *log = path_join(arena, built->build.directory, "calls");
    Command command = project_shell(arena, project, project->spec.build);
    StringList flags = {0}, *environment = &command.environment;
    strings_append(arena, &flags, &built->version.flags);
    if (project->spec.threads > 0)
        VECTOR_PUSH(arena, &flags, "-fopenmp");
    VECTOR_PUSH(arena, environment, arena_printf(arena, "WHET_WATCH_LOG=%s", log));
    VECTOR_PUSH(arena, environment, lines_variable(arena, "WHET_WATCH_FLAGS", &flags));
    VECTOR_PUSH(arena, environment,
                lines_variable(arena, "WHET_WATCH_OBJECTS", &built->version.link_objects));
    VECTOR_PUSH(arena, environment, "CCACHE_DISABLE=1");
    VECTOR_PUSH(arena, environment, "GIT_OPTIONAL_LOCKS=0");
    const char *problem = project_preload(arena, project, watcher, environment);
    if (problem)
        return problem;
    command.merges_errors = true;
    if (built->version.timeout > 0)
        command.timeout = MAX(built->version.timeout, project->spec.timeout);
    unlink(log);
    ProcessResult result = process_run(arena, &command);
    *calls = calls_from_log(arena, log);
    Command shown = process_command(arena, "sh", "-c", project->spec.build, NULL);
    return process_succeeded(&result) ? NULL : process_describe_failure(arena, &shown, &result);
}

/* Generated sources and those of configure checks are not the user's: no patch can change them. */
static void add_file(Project *project, const CompileCall *call)
{
    Arena *arena = project->arena;
    const char *full = path_real(arena, call->source);
    const char *path = full ? path_inside(project->mirror.path, full) : NULL;
    if (!path || strstr(path, "CMakeFiles/") ||
        !g_file_test(path_join(arena, project->home, path), G_FILE_TEST_IS_REGULAR))
        return;
    for (int i = 0; i < project->files.count; i++)
        if (strcmp(project->files.items[i].path, path) == 0)
            return;
    ProjectFile file = {path, full, path, call->options};
    if (project->spec.threads > 0)
        VECTOR_PUSH(arena, &file.options.flags, "-fopenmp");
    VECTOR_PUSH(arena, &project->files, file);
}

/* For compilers that the watcher cannot see into or does not know by name. */
static void add_files_from_databases(Project *project, const MirrorState *state)
{
    Arena *arena = project->arena;
    StringList files = mirror_files(arena, state);
    for (int i = 0; i < files.count; i++) {
        if (strcmp(path_name(files.items[i]), "compile_commands.json") != 0)
            continue;
        CompileCalls calls =
            calls_from_database(arena, path_join(arena, project->mirror.path, files.items[i]));
        for (int j = 0; j < calls.count; j++)
            add_file(project, &calls.items[j]);
    }
}

static void note_flags(Project *project, const CompileCalls *calls)
{
    bool optimizes = calls->count == 0, has_openmp = false;
    for (int i = 0; i < calls->count; i++) {
        const StringList *flags = &calls->items[i].options.flags;
        optimizes |= strings_have_prefix(flags, "-O") && !strings_have_prefix(flags, "-O0");
        has_openmp |=
            strings_have_prefix(flags, "-fopenmp") && !strings_have_prefix(flags, "-fopenmp-simd");
    }
    if (!optimizes)
        VECTOR_PUSH(project->arena, &project->notes,
                    "the build does not optimize: adding -O3 to it may gain more than any rewrite");
    if (!has_openmp && project->spec.threads > 0)
        VECTOR_PUSH(project->arena, &project->notes,
                    "whet added -fopenmp to every compile and link; add it to your build too");
}

static const char *learn_files(Project *project, const Built *built, const CompileCalls *calls)
{
    for (int i = 0; i < calls->count; i++)
        add_file(project, &calls->items[i]);
    if (project->files.count == 0)
        add_files_from_databases(project, built->state);
    project->compiled_count = project->files.count;
    note_flags(project, calls);
    if (project->files.count > 0)
        return NULL;
    return arena_printf(project->arena,
                        "`%s` compiled no C, C++ or Fortran file of this folder. Start whet at the "
                        "top of the source tree, with a command that compiles the program",
                        project->spec.build);
}

static const char *put_version(Project *project, const Built *built, const MirrorState *state,
                               bool touches_all)
{
    Arena *arena = built->arena;
    const char *problem = mirror_restore(arena, &project->mirror, state);
    for (int i = 0; i < project->files.count && !problem; i++) {
        const ProjectFile *file = &project->files.items[i];
        const FileText *text = version_file(&built->version, file->path);
        if (text)
            problem = file_write(arena, file->full_path, text->text, -1);
        else if (touches_all)
            touch(file->full_path);
    }
    return problem;
}

/* Goes on from the built original. Some commands cannot be repeated, as `mkdir build && ...`: one
 * that fails before it compiles anything is given a fresh copy. */
static const char *build_version(Project *project, const Built *built, bool afresh)
{
    const Version *version = &built->version;
    if (version->compiler)
        return "whet cannot change the compiler of a program that is built by --build";
    bool touches_all = afresh || version->flags.count > 0 || version_has_header(project, version) ||
                       version->files.count == 0;
    CompileCalls calls = {0};
    const char *problem = put_version(project, built, project->original->state, touches_all);
    if (problem)
        return problem;
    problem = run_build(project, built, &calls);
    if (calls.count > 0)
        return problem;
    problem = put_version(project, built, project->pristine, true);
    return problem ? problem : run_build(project, built, &calls);
}

const char *watched_build(Project *project, Built *built, bool afresh)
{
    Arena *arena = built->arena;
    const Built *original = project->original;
    CompileCalls calls = {0};
    const char *problem =
        original ? build_version(project, built, afresh) : prepare(project, built);
    if (!problem && !original)
        problem = run_build(project, built, &calls);
    if (!problem)
        built->state =
            mirror_save(arena, &project->mirror, original ? original->state : project->pristine,
                        path_join(arena, built->build.directory, "after"), &problem);
    if (!problem && !original)
        problem = learn_files(project, built, &calls);
    if (original)
        project_leave(arena, project);
    built->build.command = project_shell(arena, project, project->spec.run);
    return problem;
}
