/* Finding the files that a program needs in order to be built and run elsewhere. */
#include "tune/bundle/gather.h"

#include "base/files.h"
#include "base/wordlist.h"
#include "project/command_lines.h"
#include "project/headers.h"
#include "tune/bundle/bundle.h"

#include <string.h>

enum { MOST_FILES = 100000 };

typedef struct {
    Arena *arena;
    const char *home;
    GHashTable *seen, *modules;
    StringList *files;
    const ProjectFiles *sources;
} Gatherer;

/* Returns whether it is a file of the user's that was not there before. */
static bool add_file(Gatherer *gatherer, const char *path)
{
    const char *inside =
        path_inside(gatherer->home, path_absolute(gatherer->arena, gatherer->home, path));
    if (!inside || !g_file_test(inside, G_FILE_TEST_IS_REGULAR) ||
        !g_hash_table_add(gatherer->seen, (void *)inside))
        return false;
    VECTOR_PUSH(gatherer->arena, gatherer->files, inside);
    return true;
}

static bool is_left_out(Arena *arena, const char *path)
{
    static const char *const names[] = {".git", ".hg", ".svn", NULL};
    return g_strv_contains(names, path_name(path)) || g_str_has_suffix(path, BUNDLE_SUFFIX) ||
           g_file_test(path_join(arena, path, "trials.db"), G_FILE_TEST_EXISTS) ||
           g_file_test(path, G_FILE_TEST_IS_SYMLINK);
}

static void add_tree(Gatherer *gatherer, const char *path)
{
    if (add_file(gatherer, path) || gatherer->files->count > MOST_FILES)
        return;
    StringList names = folder_list(gatherer->arena, path);
    for (int i = 0; i < names.count; i++) {
        const char *entry = path_join(gatherer->arena, path, names.items[i]);
        if (g_file_test(entry, G_FILE_TEST_IS_DIR) ? !is_left_out(gatherer->arena, entry)
                                                   : !g_str_has_suffix(entry, BUNDLE_SUFFIX))
            add_tree(gatherer, entry);
    }
}

static StringList search_path(Arena *arena, const StringList *flags)
{
    StringList folders = {0};
    for (int i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        if (g_str_has_prefix(flag, "-I") && flag[2])
            VECTOR_PUSH(arena, &folders, flag + 2);
        else if (g_file_test(flag, G_FILE_TEST_IS_DIR))
            VECTOR_PUSH(arena, &folders, flag);
    }
    return folders;
}

static void add_source(Gatherer *gatherer, const char *path, const StringList *folders);

static bool defines_module(Arena *arena, const char *path, const char *module)
{
    const char *text = file_kind(path) == FILE_FORTRAN ? file_read(arena, path, NULL) : NULL;
    const char *pattern = arena_printf(arena, "^[ \\t\\xef\\xbb\\xbf]*module[ \\t]+%s\\b", module);
    return text && g_regex_match_simple(pattern, text,
                                        G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

/* Of a module that was compiled beforehand, the compiler needs the .mod file and whet the source.
 */
static void add_module(Gatherer *gatherer, const char *module, const char *user,
                       const StringList *folders)
{
    Arena *arena = gatherer->arena;
    for (int i = 0; i < gatherer->sources->count; i++)
        if (defines_module(arena, gatherer->sources->items[i].full_path, module))
            return;
    StringList places = *folders;
    places.capacity = 0;
    VECTOR_PUSH(arena, &places, ".");
    VECTOR_PUSH(arena, &places, path_folder(arena, user));
    for (int i = 0; i < places.count; i++) {
        add_file(gatherer, arena_printf(arena, "%s/%s.mod", places.items[i], module));
        StringList names = folder_list(arena, places.items[i]);
        for (int k = 0; k < names.count; k++) {
            const char *path = path_join(arena, places.items[i], names.items[k]);
            if (defines_module(arena, path, module))
                add_source(gatherer, path, folders);
        }
    }
}

static void add_modules(Gatherer *gatherer, const char *text, const char *path,
                        const StringList *folders)
{
    g_autoptr(GRegex) use =
        g_regex_new("(?:^|;)[ \\t]*use\\b(?:[^:!;\\n]*::)?[ \\t]*(\\w+)",
                    G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(use, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        char *module = arena_defer(gatherer->arena, g_ascii_strdown(name, -1), g_free);
        if (g_hash_table_add(gatherer->modules, module))
            add_module(gatherer, module, path, folders);
    }
}

/* Includes under any #if count, since the other machine may take another branch. */
static void add_source(Gatherer *gatherer, const char *path, const StringList *folders)
{
    Arena *arena = gatherer->arena;
    const char *text = add_file(gatherer, path) ? file_read(arena, path, NULL) : NULL;
    g_autoptr(GRegex) include = g_regex_new("\\binclude[ \\t]*[\"'<]([^\"'>\\n]+)",
                                            G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(include, text ? text : "", 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        add_source(gatherer, path_join(arena, path_folder(arena, path), name), folders);
        for (int i = 0; i < folders->count; i++)
            add_source(gatherer, path_join(arena, folders->items[i], name), folders);
    }
    if (text && file_kind(path) == FILE_FORTRAN)
        add_modules(gatherer, text, path, folders);
}

/* The compiler also knows the headers that a macro or a flag names. Returns one that is reached
 * from the current folder but lies outside it, or NULL; those at other absolute paths are
 * libraries'. */
static const char *add_headers(Gatherer *gatherer, const ProjectFile *source,
                               const StringList *folders)
{
    Arena *arena = gatherer->arena;
    StringList names = headers_of(arena, source);
    for (int i = 0; i < names.count; i++) {
        const char *path = path_join(arena, gatherer->home, names.items[i]);
        if (path_inside(gatherer->home, path) &&
            !path_inside(gatherer->home, path_absolute(arena, NULL, path)))
            return path_absolute(arena, NULL, path);
        add_source(gatherer, path, folders);
    }
    return NULL;
}

static void add_named(Gatherer *gatherer, const StringList *words)
{
    for (int i = 0; i < words->count; i++) {
        const char *value = strchr(words->items[i], '=');
        if (!add_file(gatherer, words->items[i]) && value)
            add_file(gatherer, value + 1);
    }
}

static const char *add_program(Gatherer *gatherer, const Project *project)
{
    const ProjectSpec *spec = project_spec(project);
    const ProjectFiles *sources = gatherer->sources;
    StringList folders = search_path(gatherer->arena, &spec->flags);
    for (int i = 0; i < sources->count; i++) {
        if (!path_inside(gatherer->home, sources->items[i].full_path))
            return sources->items[i].path;
        add_source(gatherer, sources->items[i].full_path, &folders);
        const char *outside = add_headers(gatherer, &sources->items[i], &folders);
        if (outside)
            return outside;
    }
    add_named(gatherer, &spec->files);
    add_named(gatherer, &spec->flags);
    add_named(gatherer, &spec->arguments);
    StringList check;
    wordlist_split(gatherer->arena, spec->check, &check);
    add_named(gatherer, &check);
    return NULL;
}

const char *gather_files(Arena *arena, const Project *project, const StringList *extra,
                         StringList *files)
{
    const ProjectSpec *spec = project_spec(project);
    Gatherer gatherer = {
        arena, path_real(arena, "."), arena_string_table(arena), arena_string_table(arena),
        files, project_files(project)};
    const char *outside = spec->build ? NULL : add_program(&gatherer, project);
    if (spec->build)
        add_tree(&gatherer, ".");
    StringList named = *extra;
    named.capacity = 0;
    if (spec->input)
        VECTOR_PUSH(arena, &named, spec->input);
    for (int i = 0; i < named.count; i++) {
        if (!g_file_test(named.items[i], G_FILE_TEST_EXISTS))
            return arena_printf(arena, "there is no %s", named.items[i]);
        if (!path_inside(gatherer.home, path_absolute(arena, gatherer.home, named.items[i])))
            outside = named.items[i];
        else
            add_tree(&gatherer, named.items[i]);
    }
    if (outside)
        return arena_printf(arena,
                            "%s is outside the current folder; start whet in a folder that "
                            "holds the whole program",
                            outside);
    if (files->count > MOST_FILES)
        return arena_printf(arena, "a bundle takes at most %d files", MOST_FILES);
    return NULL;
}
