/* Builds a program that is given as files.
 *
 * Each version compiles in a shadow of the file system: real folders along the way to each source,
 * filled with links to everything else. So a replaced file keeps its path and its neighbours, and
 * what compilers leave in the current folder stays out of the user's. */
#include "project/internal.h"

#include "base/files.h"
#include "project/command_lines.h"

#include <string.h>
#include <unistd.h>

static const char *default_compiler(FileKind kind)
{
    if (kind == FILE_FORTRAN)
        return "gfortran";
    return kind == FILE_CXX ? "c++" : "cc";
}

static StringList all_flags(Project *project)
{
    static const char *const defaults[] = {"-O3", "-march=native", "-fopenmp-simd"};
    const ProjectSpec *spec = &project->spec;
    StringList flags = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(defaults) && !strings_have_prefix(&spec->flags, "-O"); i++)
        VECTOR_PUSH(project->arena, &flags, defaults[i]);
    if (flags.count > 0)
        VECTOR_PUSH(project->arena, &project->notes,
                    "all times are under -O3 -march=native -fopenmp-simd; if you build otherwise, "
                    "give your own --flags");
    for (int i = 0; i < spec->flags.count; i++) /* whet needs the symbols and line tables */
        if (strcmp(spec->flags.items[i], "-s") != 0 && strcmp(spec->flags.items[i], "-g0") != 0)
            VECTOR_PUSH(project->arena, &flags, spec->flags.items[i]);
    if (spec->threads > 0)
        VECTOR_PUSH(project->arena, &flags, "-fopenmp");
    return flags;
}

static const char *shadow_of(Arena *arena, const Built *built, const char *path)
{
    return arena_printf(arena, "%s/tree%s", built->build.directory, path);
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
static void drop_stale_modules(const Project *project, const Built *built, const ProjectFile *file)
{
    Arena *arena = built->arena;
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
        for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
            unlink(arena_printf(arena, "%s/%s.mod", shadow_of(arena, built, folders[i]), name));
    }
}

static const char *make_shadow(const Project *project, const Built *built)
{
    Arena *arena = built->arena;
    GHashTable *folders = arena_string_table(arena);
    const char *problem = NULL;
    for (int i = -1; i < project->files.count && !problem; i++) {
        const ProjectFile *file = i < 0 ? NULL : &project->files.items[i];
        const char *folder = file ? path_folder(arena, file->full_path) : project->home;
        const FileText *text = file ? version_file(&built->version, file->path) : NULL;
        problem = text ? file_write(arena, shadow_of(arena, built, file->full_path), text->text, -1)
                       : folder_make(arena, shadow_of(arena, built, folder));
        while (g_hash_table_add(folders, (void *)folder))
            folder = path_folder(arena, folder);
    }
    /* Going by the original's shadow brings its Fortran module files along. */
    GHashTableIter next;
    g_hash_table_iter_init(&next, folders);
    for (void *folder; !problem && g_hash_table_iter_next(&next, &folder, NULL);) {
        bool has_modules = project->original && strcmp(folder, project->home) == 0;
        mirror_link_entries(arena,
                            has_modules ? shadow_of(arena, project->original, folder) : folder,
                            shadow_of(arena, built, folder));
    }
    for (int i = 0; !project->original && !problem && i < project->compiled_count; i++)
        if (file_kind(project->files.items[i].path) == FILE_FORTRAN)
            drop_stale_modules(project, built, &project->files.items[i]);
    return problem;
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
    command.directory = shadow_of(arena, built, project->home);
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

/* A replaced header must be found in the shadow, also through an absolute -I. */
static const char *shadow_flag(const Built *built, const char *previous, const char *flag)
{
    if (g_str_has_prefix(flag, "-I/"))
        return arena_printf(built->arena, "-I%s", shadow_of(built->arena, built, flag + 2));
    bool is_folder = strcmp(previous, "-I") == 0 || strcmp(previous, "-iquote") == 0;
    return is_folder && flag[0] == '/' ? shadow_of(built->arena, built, flag) : flag;
}

static const char *compile(const Project *project, const Built *built, int index)
{
    Arena *arena = built->arena;
    const ProjectFile *file = &project->files.items[index];
    const StringList *flags = &file->options.flags;
    bool has_header = version_has_header(project, &built->version);
    Command command = start_command(project, built, file->options.compiler);
    for (int i = 0; i < flags->count; i++)
        VECTOR_PUSH(arena, &command.arguments,
                    has_header ? shadow_flag(built, i ? flags->items[i - 1] : "", flags->items[i])
                               : flags->items[i]);
    strings_append(arena, &command.arguments, &built->version.flags);
    bool is_moved = g_path_is_absolute(file->path) && built->version.files.count > 0;
    VECTOR_PUSH(arena, &command.arguments, "-c");
    VECTOR_PUSH(arena, &command.arguments,
                is_moved ? shadow_of(arena, built, file->path) : file->path);
    const char *map = arena_printf(arena, "-ffile-prefix-map=%s/=/", shadow_of(arena, built, ""));
    Command more = process_command(arena, map, "-o", object_of(arena, built, index), NULL);
    if (!strings_have_prefix(&command.arguments, "-g"))
        VECTOR_PUSH(arena, &more.arguments, "-g1");
    return run_with(arena, &command, &more.arguments);
}

/* A Fortran file that fails may only be waiting for a module, so it is tried again for as long as
 * others succeed. */
static const char *compile_original(Project *project, const Built *built)
{
    bool *is_done = ARENA_ARRAY(project->arena, bool, project->compiled_count);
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
    Command more =
        process_command(arena, "-o", path_join(arena, built->build.directory, "program"), NULL);
    return run_with(arena, &command, &more.arguments);
}

/* Whoever compiles a piece of a Fortran file elsewhere needs the modules. */
static void share_modules(Project *project, const Built *original)
{
    const char *folder = shadow_of(project->arena, original, project->home);
    for (int i = 0; i < project->compiled_count; i++)
        if (file_kind(project->files.items[i].path) == FILE_FORTRAN)
            VECTOR_PUSH(project->arena, &project->files.items[i].options.flags,
                        arena_printf(project->arena, "-I%s", folder));
}

static const char *compile_version(const Project *project, const Built *built, bool afresh,
                                   bool *is_reused)
{
    const Version *version = &built->version;
    bool needs_all = afresh || version->compiler || version->flags.count > 0 ||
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

const char *direct_build(Project *project, Built *built, bool afresh)
{
    Arena *arena = built->arena;
    const char *problem = project->original ? NULL : list_files(project);
    bool *is_reused = ARENA_ARRAY(arena, bool, project->compiled_count + 1);
    if (!problem)
        problem = make_shadow(project, built);
    if (!problem)
        problem = project->original ? compile_version(project, built, afresh, is_reused)
                                    : compile_original(project, built);
    if (!problem)
        problem = link_program(project, built, is_reused);
    if (!project->original)
        share_modules(project, built);
    StringList *words = &built->build.command.arguments;
    strings_append(arena, words, &project->spec.launcher);
    VECTOR_PUSH(arena, words, path_join(arena, built->build.directory, "program"));
    for (int i = 0; i < project->spec.arguments.count; i++) {
        GString *word = g_string_append(arena_string(arena), project->spec.arguments.items[i]);
        mirror_relocate(&project->mirror, word);
        VECTOR_PUSH(arena, words, word->str);
    }
    built->state = project->pristine;
    return problem;
}
