/* Builds a program that is given as files. The executable is put in the current folder, as the
 * sandbox shows it, so that it finds what lies beside it. */
#include "project/internal.h"

#include "base/files.h"
#include "project/compilers.h"

#include <string.h>

static const char PROGRAM[] = "whet-program";

static const char *default_compiler(FileKind kind)
{
    if (kind == FILE_FORTRAN)
        return "gfortran";
    return kind == FILE_CXX ? "c++" : "cc";
}

static StringList all_flags(Project *project)
{
    static const FlagPurpose defaults[] = {FLAGS_OPTIMIZE, FLAGS_NATIVE, FLAGS_SIMD};
    Arena *arena = project->arena;
    const ProjectSpec *spec = &project->spec;
    const CompilerFamily *family =
        compiler_family(project, spec->compiler ? spec->compiler : default_compiler(FILE_C));
    StringList flags = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(defaults) && !strings_have_prefix(&spec->flags, "-O"); i++)
        compiler_add_flags(arena, family, defaults[i], &flags);
    if (flags.count > 0)
        VECTOR_PUSH(arena, &project->notes,
                    arena_printf(arena,
                                 "all times are under %s; if you build otherwise, give your own "
                                 "--flags",
                                 process_describe(arena, &(Command){.arguments = flags})));
    for (int i = 0; i < spec->flags.count; i++) /* whet needs the symbols and line tables */
        if (strcmp(spec->flags.items[i], "-s") != 0 && strcmp(spec->flags.items[i], "-g0") != 0)
            VECTOR_PUSH(project->arena, &flags, spec->flags.items[i]);
    if (spec->threads > 0)
        VECTOR_PUSH(project->arena, &flags, "-fopenmp");
    return flags;
}

static const char *add_source(Project *project, const char *given, const StringList *flags)
{
    Arena *arena = project->arena;
    const char *problem = NULL, *full = path_absolute(arena, project->home, given);
    if (!source_load(arena, given, &problem))
        return arena_printf(arena, "cannot read %s: %s", given, problem);
    if (!g_file_test(full, G_FILE_TEST_IS_REGULAR) || !file_is_compiled(given))
        return arena_printf(arena,
                            "%s is not a C, C++ or Fortran source file; a program's own arguments "
                            "go in --args '...'",
                            given);
    for (int i = 0; i < project->files.count; i++)
        if (strcmp(project->files.items[i].full_path, full) == 0)
            return NULL;
    const char *inside = path_inside(project->home, full), *compiler = project->spec.compiler;
    ProjectFile file = {
        .path = inside ? inside : given,
        .full_path = full,
        .options = {.compiler = compiler ? compiler : default_compiler(file_kind(given)),
                    .directory = project->home},
    };
    strings_append(arena, &file.options.flags, flags);
    VECTOR_PUSH(arena, &project->files, file);
    return NULL;
}

/* A patch cannot go through a link, so it names the files by their real paths. */
void direct_choose_root(Project *project)
{
    Arena *arena = project->arena;
    ProjectFile *files = project->files.items;
    const char *root = project->home;
    for (int i = 0; i < project->files.count; i++) {
        files[i].patch_path = path_real(arena, files[i].full_path);
        if (!path_inside(project->home, files[i].patch_path))
            root = path_folder(arena, files[0].patch_path);
    }
    for (int i = 0; i < project->files.count; i++)
        while (!path_inside(root, files[i].patch_path))
            root = path_folder(arena, root);
    for (int i = 0; i < project->files.count; i++)
        files[i].patch_path = path_inside(root, files[i].patch_path);
    project->root = root;
}

static const char *list_files(Project *project)
{
    Arena *arena = project->arena;
    StringList flags = all_flags(project), given = {0};
    CallWords words = call_sort_words(arena, &flags);
    strings_append(arena, &given, &project->spec.files);
    strings_append(arena, &given, &words.sources);
    for (int i = 0; i < given.count; i++) {
        const char *problem = NULL;
        if (file_kind(given.items[i]) == FILE_OBJECT)
            VECTOR_PUSH(arena, &project->link_flags, given.items[i]);
        else if (file_kind(given.items[i]) != FILE_HEADER)
            problem = add_source(project, given.items[i], &words.compile);
        if (problem)
            return problem;
    }
    if (project->files.count == 0)
        return "there is no source file to compile";
    project->compile_flags = words.compile;
    VECTOR_PUSH(arena, &project->programs, path_join(arena, project->home, PROGRAM));
    strings_append(arena, &project->link_flags, &words.compile);
    strings_append(arena, &project->link_flags, &words.link);
    project->compiled_count = project->files.count;
    direct_choose_root(project);
    return NULL;
}

static bool has_kind(const Project *project, FileKind kind)
{
    for (int i = 0; i < project->compiled_count; i++)
        if (file_kind(project->files.items[i].path) == kind)
            return true;
    return false;
}

/* A module file left by an earlier build would let its users compile ahead of its source. */
static void add_stale_modules(Arena *arena, const Project *project, const ProjectFile *file,
                              StringList *paths)
{
    const char *text = file_read(arena, file->full_path, NULL);
    g_autoptr(GRegex) regex =
        g_regex_new("^[ \\t\\xef\\xbb\\xbf]*module[ \\t]+(\\w+)",
                    G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text ? text : "", 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *written = g_match_info_fetch(match, 1),
                        *name = g_ascii_strdown(written, -1);
        const char *folders[] = {project->home, path_folder(arena, file->full_path)};
        for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
            const char *path = arena_printf(arena, "%s/%s.mod", path_real(arena, folders[i]), name);
            if (g_file_test(path, G_FILE_TEST_EXISTS))
                VECTOR_PUSH(arena, paths, sandbox_path(arena, project->sandbox, path));
        }
    }
}

static void drop_stale_modules(Arena *arena, const Project *project)
{
    Command command = process_command(arena, "rm", "-f", NULL);
    const int words = command.arguments.count;
    for (int i = 0; i < project->compiled_count; i++)
        if (file_kind(project->files.items[i].path) == FILE_FORTRAN)
            add_stale_modules(arena, project, &project->files.items[i], &command.arguments);
    sandbox_confine(arena, project->sandbox, &command);
    if (command.arguments.count > words)
        process_run(arena, &command);
}

static const char *object_of(Arena *arena, const Built *built, int index)
{
    return arena_printf(arena, "%s/%d.o", built->build.directory, index);
}

static Command start_command(const Project *project, const Built *built, const char *compiler)
{
    Arena *arena = built->arena;
    Command command =
        process_command(arena, built->version.compiler ? built->version.compiler : compiler, NULL);
    sandbox_confine(arena, project->sandbox, &command);
    command.timeout = built->version.timeout > 0 ? built->version.timeout : project->spec.timeout;
    command.merges_errors = true;
    return command;
}

/* Runs the command with more words, which a failure's message leaves out as whet's own business. */
static const char *run_with(Arena *arena, const Command *shown, const StringList *more)
{
    Command command = *shown;
    command.arguments.capacity = 0;
    strings_append(arena, &command.arguments, more);
    ProcessResult result = process_run(arena, &command);
    return process_succeeded(&result) ? NULL : process_describe_failure(arena, shown, &result);
}

static const char *compile(const Project *project, const Built *built, int index)
{
    Arena *arena = built->arena;
    const ProjectFile *file = &project->files.items[index];
    Command command = start_command(project, built, file->options.compiler);
    for (int i = 0; i < project->compile_flags.count; i++) {
        const char *flag = project->compile_flags.items[i], *path = call_path_in(flag);
        VECTOR_PUSH(arena, &command.arguments,
                    path ? arena_printf(arena, "%.*s%s", (int)(path - flag), flag,
                                        sandbox_path(arena, project->sandbox, path))
                         : flag);
    }
    strings_append(arena, &command.arguments, &built->version.flags);
    VECTOR_PUSH(arena, &command.arguments, "-c");
    VECTOR_PUSH(arena, &command.arguments,
                g_path_is_absolute(file->path) ? sandbox_path(arena, project->sandbox, file->path)
                                               : file->path);
    Command more = process_command(arena, "-o", object_of(arena, built, index), NULL);
    if (!strings_have_prefix(&command.arguments, "-g"))
        compiler_add_flags(arena, compiler_family(project, command.arguments.items[0]),
                           FLAGS_LINE_TABLES, &more.arguments);
    return run_with(arena, &command, &more.arguments);
}

/* A Fortran file that fails may only be waiting for a module, so it is tried again for as long as
 * others succeed. */
static const char *compile_original(Project *project, const Built *built)
{
    bool *is_done = ARENA_ARRAY(project->arena, bool, project->compiled_count);
    project->order.count = 0;
    drop_stale_modules(built->arena, project);
    for (;;) {
        const char *problem = NULL;
        int before = project->order.count;
        for (int i = 0; i < project->compiled_count; i++) {
            const char *failure = is_done[i] ? NULL : compile(project, built, i);
            if (failure && file_kind(project->files.items[i].path) != FILE_FORTRAN)
                return failure;
            if (failure && (!problem || strstr(problem, ".mod")))
                problem = failure;
            if (!failure && !is_done[i])
                VECTOR_PUSH(project->arena, &project->order, i);
            is_done[i] = !failure;
        }
        if (!problem || project->order.count == before)
            return problem;
    }
}

static const char *link_program(const Project *project, const Built *built, const bool *is_reused)
{
    Arena *arena = built->arena;
    bool has_fortran = has_kind(project, FILE_FORTRAN), has_cxx = has_kind(project, FILE_CXX);
    const char *linker = project->spec.compiler;
    if (!linker)
        linker = default_compiler(has_fortran ? FILE_FORTRAN : (has_cxx ? FILE_CXX : FILE_C));
    Command command = start_command(project, built, linker);
    for (int i = 0; i < project->compiled_count; i++)
        VECTOR_PUSH(arena, &command.arguments,
                    object_of(arena, is_reused[i] ? project->original : built, i));
    strings_append(arena, &command.arguments, &built->version.link_objects);
    strings_append(arena, &command.arguments, &project->link_flags);
    strings_append(arena, &command.arguments, &built->version.flags);
    if (has_fortran)
        VECTOR_PUSH(arena, &command.arguments, "-lgfortran");
    if (has_cxx)
        VECTOR_PUSH(arena, &command.arguments, "-lstdc++");
    VECTOR_PUSH(arena, &command.arguments, "-lm");
    Command more = process_command(arena, "-o", PROGRAM, NULL);
    return run_with(arena, &command, &more.arguments);
}

/* Whoever compiles a piece of a Fortran file elsewhere needs the modules. */
static const char *share_modules(Project *project)
{
    Arena *arena = project->arena;
    const StringList made = snapshot_new_files(arena, project->original->build.state, NULL);
    GHashTable *folders = arena_string_table(arena);
    StringList flags = {0};
    for (int i = 0; i < made.count; i++) {
        const char *folder = path_folder(arena, made.items[i]);
        if (g_str_has_suffix(made.items[i], ".mod") && g_hash_table_add(folders, (void *)folder))
            VECTOR_PUSH(arena, &flags, arena_printf(arena, "-I%s%s", project->exposed, folder));
    }
    for (int i = 0; i < project->compiled_count; i++) {
        ProjectFile *file = &project->files.items[i];
        if (file_kind(file->path) != FILE_FORTRAN)
            continue;
        file->options.directory = arena_printf(arena, "%s%s", project->exposed, project->home);
        strings_append(arena, &file->options.flags, &flags);
    }
    return NULL;
}

static const char *compile_version(const Project *project, const Built *built, bool from_scratch,
                                   bool *is_reused)
{
    const Version *version = &built->version;
    bool needs_all = from_scratch || version->compiler ||
                     (version->flags.count > 0 && !version->spares_others) ||
                     version_has_header(project, version);
    const char *problem = NULL;
    for (int i = 0; i < project->order.count && !problem; i++) {
        int index = project->order.items[i];
        is_reused[index] = !needs_all && !version_file(version, project->files.items[index].path);
        if (!is_reused[index])
            problem = compile(project, built, index);
    }
    return problem;
}

static const char *build(Project *project, Built *built, bool from_scratch)
{
    Arena *arena = built->arena;
    const Built *original = project->original;
    bool *is_reused = ARENA_ARRAY(arena, bool, project->compiled_count + 1);
    const char *problem =
        project_put_version(project, built, original ? original->build.state : NULL, false);
    if (!problem)
        problem = original ? compile_version(project, built, from_scratch, is_reused)
                           : compile_original(project, built);
    if (!problem)
        problem = link_program(project, built, is_reused);
    StringList *words = &built->build.command.arguments;
    strings_append(arena, words, &project->spec.launcher);
    VECTOR_PUSH(arena, words, sandbox_path(arena, project->sandbox, project->programs.items[0]));
    for (int i = 0; i < project->spec.arguments.count; i++)
        VECTOR_PUSH(arena, words,
                    sandbox_relocate(arena, project->sandbox, project->spec.arguments.items[i]));
    return problem;
}

const Builder builder_direct = {list_files, build, share_modules};
