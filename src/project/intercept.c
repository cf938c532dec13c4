/* Builds a program by the user's own command, and intercepts its compiler calls to learn which
 * files there are and how each is compiled. */
#include "project/internal.h"

#include "base/files.h"
#include "project/compilers.h"

#include <string.h>
#include <unistd.h>

static const EmbeddedFile interceptor[] = {
#include "project_intercept.inc"
};

static const EmbeddedFile reuser[] = {
#include "project_reuse.inc"
};

/* Every source counts as changed, so that the build compiles it even if it was up to date. */
static const char *prepare(Project *project)
{
    Arena *arena = project->arena;
    Layer *layer = sandbox_layer(project->sandbox);
    const StringList *files = sandbox_tree_files(project->sandbox);
    for (int i = 0; i < files->count; i++)
        if (file_is_compiled(files->items[i]))
            layer_adopt(layer, path_folder(arena, files->items[i]));
    const char *problem = sandbox_enter(arena, project->sandbox, NULL);
    if (!problem)
        problem = sandbox_relocate_tree(arena, project->sandbox);
    for (int i = 0; i < files->count && !problem; i++)
        if (file_is_compiled(files->items[i]))
            problem = layer_put(arena, layer, files->items[i], NULL);
    if (!problem)
        project->pristine =
            layer_save(arena, layer, NULL, path_join(arena, project->scratch, "sources"), &problem);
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

static const char *drivers_variable(Arena *arena)
{
    StringList lines = {0};
    for (const CompilerFamily *family = compiler_families; family->drivers; family++) {
        VECTOR_PUSH(arena, &lines,
                    arena_printf(arena, "(^|[-/])(%s)(-[0-9][0-9.]*|[0-9]{2})?$", family->drivers));
        VECTOR_PUSH(arena, &lines, family->flags[FLAGS_LINE_TABLES]);
    }
    return lines_variable(arena, "WHET_INTERCEPT_DRIVERS", &lines);
}

typedef enum { REUSE_NOTHING, REUSE_LATER, REUSE_NOW } Reuse;

static const char *arrange_reuse(Project *project, const Built *built, Reuse reuse,
                                 StringList *environment)
{
    Arena *arena = built->arena;
    const char *folder = path_join(arena, project->scratch, "code");
    StringList changed = {0};
    for (int i = 0; i < built->version.files.count; i++)
        VECTOR_PUSH(arena, &changed, path_name(built->version.files.items[i].path));
    VECTOR_PUSH(arena, environment, arena_printf(arena, "WHET_REUSE_FOLDER=%s", folder));
    if (reuse == REUSE_NOW)
        VECTOR_PUSH(arena, environment, lines_variable(arena, "WHET_REUSE_CHANGED", &changed));
    const char *problem = folder_make(arena, folder);
    return problem ? problem : project_preload(arena, project, reuser, environment);
}

static const char *run_build(Project *project, Built *built, Reuse reuse)
{
    Arena *arena = built->arena;
    const char *log = path_join(arena, built->build.directory, "calls");
    Command command = project_shell(arena, project, project->spec.build);
    StringList flags = {0}, *environment = &command.environment;
    strings_append(arena, &flags, &built->version.flags);
    if (project->spec.threads > 0)
        VECTOR_PUSH(arena, &flags, "-fopenmp");
    VECTOR_PUSH(arena, environment, arena_printf(arena, "WHET_INTERCEPT_LOG=%s", log));
    VECTOR_PUSH(arena, environment, drivers_variable(arena));
    VECTOR_PUSH(arena, environment, lines_variable(arena, "WHET_INTERCEPT_FLAGS", &flags));
    VECTOR_PUSH(arena, environment,
                lines_variable(arena, "WHET_INTERCEPT_OBJECTS", &built->version.link_objects));
    VECTOR_PUSH(arena, environment, "CCACHE_DISABLE=1");
    VECTOR_PUSH(arena, environment, "GIT_OPTIONAL_LOCKS=0");
    const char *problem = project_preload(arena, project, interceptor, environment);
    if (!problem && reuse != REUSE_NOTHING)
        problem = arrange_reuse(project, built, reuse, environment);
    if (problem)
        return problem;
    command.merges_errors = true;
    if (built->version.timeout > 0)
        command.timeout = MAX(built->version.timeout, project->spec.timeout);
    unlink(log);
    ProcessResult result = process_run(arena, &command);
    built->calls = calls_from_log(arena, log);
    Command shown = process_command(arena, "sh", "-c", project->spec.build, NULL);
    return process_succeeded(&result) ? NULL : process_describe_failure(arena, &shown, &result);
}

/* Where we can read what the build read by an absolute path: among the exposed files, if the build
 * may have made something there. */
static const char *readable(const Project *project, const char *path)
{
    Arena *arena = project->arena;
    const char *real = sandbox_real_path(arena, project->sandbox, path);
    const char *exposed = arena_printf(arena, "%s%s", project->exposed, real);
    const char *followed = path_real(arena, exposed);
    return path_inside(project->home, real) || (followed && path_inside(project->exposed, followed))
               ? exposed
               : real;
}

static ReadOptions readable_options(const Project *project, const ReadOptions *given)
{
    Arena *arena = project->arena;
    ReadOptions options = {.compiler = given->compiler,
                           .directory = readable(project, given->directory)};
    if (g_path_is_absolute(given->compiler))
        options.compiler = readable(project, given->compiler);
    for (int i = 0; i < given->flags.count; i++) {
        const char *flag = given->flags.items[i], *path = call_path_in(flag);
        VECTOR_PUSH(
            arena, &options.flags,
            path ? arena_printf(arena, "%.*s%s", (int)(path - flag), flag, readable(project, path))
                 : flag);
    }
    if (project->spec.threads > 0)
        VECTOR_PUSH(arena, &options.flags, "-fopenmp");
    return options;
}

/* Generated sources and those of configure checks are not the user's: no patch can change them.
 * Returns whether this one is. */
static bool add_file(Project *project, const char *source, const ReadOptions *options)
{
    Arena *arena = project->arena;
    const char *real = project_source_path(arena, project, source);
    const char *path = real ? path_inside(project->home, real) : NULL;
    if (!path || strstr(path, "CMakeFiles/") || !g_file_test(real, G_FILE_TEST_IS_REGULAR))
        return false;
    for (int i = 0; i < project->files.count; i++)
        if (strcmp(project->files.items[i].path, path) == 0)
            return true;
    VECTOR_PUSH(
        arena, &project->files,
        (ProjectFile){path, readable(project, real), path, readable_options(project, options)});
    return true;
}

/* A build may preprocess a file in a call of its own, whose flags are then the ones to read it by.
 * The first line of the result names the file. */
static void add_preprocessed(Project *project, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new("\\A# [01] \"([^\"\\n]+)\"", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, text, 0, &match))
        return;
    g_autofree char *name = g_match_info_fetch(match, 1);
    const CompileCalls *calls = &project->original->calls;
    for (int i = 0; i < calls->count; i++) {
        const CompileCall *call = &calls->items[i];
        if (call->only_preprocesses &&
            strcmp(call->source, path_join(project->arena, call->options.directory, name)) == 0)
            add_file(project, call->source, &call->options);
    }
}

/* A unity build compiles a generated file that only includes the user's sources. */
static void add_files(Project *project, const CompileCall *call)
{
    Arena *arena = project->arena;
    if (call->only_preprocesses || add_file(project, call->source, &call->options))
        return;
    const char *text = file_read(arena, readable(project, call->source), NULL);
    add_preprocessed(project, text ? text : "");
    g_autoptr(GRegex) regex = g_regex_new("^[ \\t]*#[ \\t]*include[ \\t]*\"([^\"\\n]+)\"",
                                          G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text ? text : "", 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        if (file_is_compiled(name))
            add_file(project, path_join(arena, path_folder(arena, call->source), name),
                     &call->options);
    }
}

/* For compilers that the interceptor cannot see into or does not know by name. */
static void add_files_from_databases(Project *project, const StringList *paths)
{
    for (int i = 0; i < paths->count; i++) {
        if (strcmp(path_name(paths->items[i]), "compile_commands.json") != 0)
            continue;
        CompileCalls calls =
            calls_from_database(project->arena, readable(project, paths->items[i]));
        for (int j = 0; j < calls.count; j++)
            add_files(project, &calls.items[j]);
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
                    "the build does not optimize: it has no -O flag, or -O0");
    if (!has_openmp && project->spec.threads > 0)
        VECTOR_PUSH(project->arena, &project->notes,
                    "whet added -fopenmp to every compile and link; add it to your build too");
}

static const char *learn_files(Project *project)
{
    const CompileCalls *calls = &project->original->calls;
    for (int i = 0; i < calls->count; i++)
        add_files(project, &calls->items[i]);
    if (project->files.count == 0) {
        const StringList made =
            snapshot_new_files(project->arena, project->original->build.state, project->pristine);
        add_files_from_databases(project, &made);
        add_files_from_databases(project, sandbox_tree_files(project->sandbox));
    }
    project->compiled_count = project->files.count;
    note_flags(project, calls);
    if (project->files.count > 0)
        return NULL;
    return arena_printf(project->arena,
                        "`%s` compiled no C, C++ or Fortran file of this folder. Start whet at the "
                        "top of the source tree, with a command that compiles the program",
                        project->spec.build);
}

/* Whether the build that just ended rebuilt something that the program runs. */
static bool has_remade_program(Arena *arena, const Project *project)
{
    const StringList made =
        layer_changes(arena, sandbox_layer(project->sandbox), project->original->build.state);
    for (int i = 0; i < made.count; i++)
        for (int j = 0; j < project->programs.count; j++)
            if (strcmp(made.items[i], project->programs.items[j]) == 0)
                return true;
    return project->programs.count == 0;
}

/* Goes on from the built original. Some commands cannot be repeated, as `mkdir build && ...`, and
 * some rules lack a prerequisite: a build that compiles nothing, or leaves the old program in
 * place, starts again from the user's own files. */
static const char *build_version(Project *project, Built *built, bool from_scratch)
{
    const Version *version = &built->version;
    if (version->compiler)
        return "whet cannot change the compiler of a program that is built by --build";
    bool touches_all = from_scratch || (version->flags.count > 0 && !version->spares_others) ||
                       version_has_header(project, version) || version->files.count == 0;
    const char *problem =
        project_put_version(project, built, project->original->build.state, touches_all);
    if (problem)
        return problem;
    const bool reuses =
        version->is_trial && !project->needs_all_compiled && !version_has_header(project, version);
    problem = run_build(project, built, reuses ? REUSE_NOW : REUSE_NOTHING);
    if (reuses && problem && g_regex_match_simple("\\.s?mod\\b", problem, G_REGEX_RAW, 0)) {
        project->needs_all_compiled = true;
        return build_version(project, built, from_scratch);
    }
    if (built->calls.count > 0 && (problem || has_remade_program(built->arena, project)))
        return problem;
    problem = project_put_version(project, built, project->pristine, true);
    return problem ? problem : run_build(project, built, REUSE_NOTHING);
}

static const char *build(Project *project, Built *built, bool from_scratch)
{
    Arena *arena = built->arena;
    built->build.command.arguments = project_shell(arena, project, project->spec.run).arguments;
    if (project->original)
        return build_version(project, built, from_scratch);
    const char *problem = sandbox_enter(arena, project->sandbox, project->pristine);
    return problem ? problem : run_build(project, built, REUSE_LATER);
}

const Builder builder_intercept = {prepare, build, learn_files};

bool project_has_plain_names(const Project *project)
{
    const CompileCalls *calls = &project->original->calls;
    g_autoptr(GHashTable) stems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int i = 0; i < calls->count; i++) {
        const char *source = calls->items[i].source, *name = path_name(source);
        if (calls->items[i].only_preprocesses || strstr(source, "/CMakeFiles/") ||
            g_str_has_prefix(name, "conftest."))
            continue;
        if (calls->items[i].names_side_files ||
            !g_hash_table_add(stems, g_strndup(name, strcspn(name, "."))))
            return false;
    }
    return calls->count > 0;
}

bool project_uses_cmake(const Project *project)
{
    const StringList made =
        snapshot_new_files(project->arena, project->original->build.state, project->pristine);
    for (int i = 0; i < made.count; i++)
        if (strstr(made.items[i], "/CMakeFiles/"))
            return true;
    return false;
}

ProcessResult project_rehearse_build(Arena *arena, Project *project, const StringList *environment)
{
    Command command = project_shell(arena, project, project->spec.build);
    strings_append(arena, &command.environment, environment);
    command.timeout = TIMEOUT_SLACK_SECONDS + project->original->build.seconds;
    const char *problem = sandbox_enter(arena, project->sandbox, project->pristine);
    return problem ? (ProcessResult){.end = PROCESS_NOT_STARTED, .output = "", .errors = problem}
                   : process_run(arena, &command);
}
