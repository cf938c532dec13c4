/* Which names mean the user's functions, wherever the search path may lead.
 *
 * The program is taken to be the file, the files that it names, those in its folder or the one
 * above that name it, and so on, with the startup files. Whatever any of them puts on the path
 * counts as being there all the time. */
#include "lang/matlab/read/parser.h"

#include "base/files.h"
#include "lang/matlab/read/folders.h"

#include <string.h>

/* With more folders than this, the path counts as unknown. */
enum { MOST_FOLDERS = 2000 };

typedef struct {
    Arena *arena; /* for the search alone */
    Arena *kept;  /* the file's */
    MatlabFile *file;
    GHashTable *seen;        /* the folders and files below, each under a prefix for its role */
    GHashTable *words;       /* in the program's files */
    StringList folders;      /* on the path */
    StringList entered;      /* which may be the current folder */
    StringList program;      /* its files */
    StringList unnamed;      /* the other .m files on the path */
    FolderRequests requests; /* of the program's files */
} Path;

static bool is_new(const Path *path, const char *role, const char *name)
{
    return g_hash_table_add(path->seen, arena_printf(path->arena, "%s %s", role, name));
}

static bool is_folder(const char *name)
{
    return g_file_test(name, G_FILE_TEST_IS_DIR);
}

static void add_function(const Path *path, const char *name)
{
    const bool is_known = g_hash_table_contains(path->file->functions, name);
    g_hash_table_add(is_known ? path->file->overloaded : path->file->functions,
                     arena_strdup(path->kept, name));
}

static const char *stem_of(const Path *path, const char *file)
{
    const char *name = path_name(file);
    return arena_strndup(path->arena, name, strcspn(name, "."));
}

static void add_to_program(Path *path, const char *file)
{
    if (g_file_test(file, G_FILE_TEST_IS_REGULAR) && is_new(path, "file", file))
        VECTOR_PUSH(path->arena, &path->program, file);
}

/* Methods of these classes are called with plain arrays. */
static bool is_builtin_class(const char *name)
{
    return g_regex_match_simple("^(double|single|logical|char|cell|struct|u?int\\d+)$", name,
                                G_REGEX_RAW, 0);
}

static bool is_function_file(const char *name)
{
    const char *suffix = strchr(name, '.');
    return suffix && (g_str_has_prefix(suffix, ".mex") ||
                      g_strv_contains((const char *[]){".m", ".p", ".mlx", ".oct", NULL}, suffix));
}

/* The name by which a file in a package is called; else NULL. */
static const char *name_in_package(const Path *path, const char *file)
{
    const char *name = NULL, *inner = stem_of(path, file);
    for (const char *folder = path_folder(path->arena, file); *path_name(folder) == '+';
         folder = path_folder(path->arena, folder))
        name = inner = arena_printf(path->arena, "%s.%s", path_name(folder) + 1, inner);
    return name;
}

static void add_file(const Path *path, const char *name, const char *file)
{
    if (g_str_has_suffix(file, ".m") && !g_hash_table_contains(path->file->paths, name))
        g_hash_table_insert(path->file->paths, arena_strdup(path->kept, name),
                            arena_strdup(path->kept, file));
}

/* The functions of a package or a class hide nothing, but may be called. */
static void add_folder(Path *path, const char *folder, bool hides)
{
    if (!is_new(path, hides ? "folder" : "scope", folder))
        return;
    StringList names = folder_list(path->arena, folder);
    if (hides)
        VECTOR_PUSH(path->arena, &path->folders, folder);
    for (int i = 0; i < names.count; i++) {
        const char *name = names.items[i], *full = path_join(path->arena, folder, name);
        if ((*name == '@' || *name == '+') && is_folder(full)) {
            path->file->has_classes |= *name == '@';
            if (hides)
                add_function(path, name + 1);
            add_folder(path, full, *name == '@' && is_builtin_class(name + 1));
        } else if (is_function_file(name) && hides) {
            const char *stem = stem_of(path, name);
            add_function(path, stem);
            add_file(path, stem, full);
        }
        const char *dotted = is_function_file(name) ? name_in_package(path, full) : NULL;
        if (dotted) {
            add_function(path, dotted);
            add_file(path, dotted, full);
        }
        if (g_str_has_suffix(name, ".m"))
            VECTOR_PUSH(path->arena, &path->unnamed, full);
    }
    if (is_folder(path_join(path->arena, folder, "private")))
        add_folder(path, path_join(path->arena, folder, "private"), false);
}

static void add_tree(Path *path, const char *folder)
{
    const char *real = path_real(path->arena, folder);
    path->file->has_unknown_path |= path->folders.count > MOST_FOLDERS;
    if (!real || path->folders.count > MOST_FOLDERS || !is_new(path, "tree", real))
        return;
    add_folder(path, folder, true);
    StringList names = folder_list(path->arena, folder);
    for (int i = 0; i < names.count; i++) {
        const char *name = names.items[i], *full = path_join(path->arena, folder, name);
        if (!strchr("@+", *name) && !g_str_equal(name, "private") && !g_str_equal(name, ".git") &&
            is_folder(full))
            add_tree(path, full);
    }
}

static void enter(Path *path, const char *folder)
{
    if (is_new(path, "current", folder))
        VECTOR_PUSH(path->arena, &path->entered, folder);
    add_folder(path, folder, true);
}

/* `name` is a.b.f, or a.b.* for all functions of that package. */
static bool follow_import(Path *path, const char *name)
{
    const char *last = strrchr(name, '.');
    if (!last || last[1] != '*') {
        add_function(path, last ? last + 1 : name);
        return true;
    }
    g_autoptr(GString) inside = g_string_append_len(g_string_new("+"), name, last - name);
    g_string_replace(inside, ".", "/+", 0);
    bool is_found = false;
    for (int i = 0, count = path->folders.count; i < count; i++) {
        const char *package = path_join(path->arena, path->folders.items[i], inside->str);
        is_found |= is_folder(package);
        if (is_folder(package))
            add_folder(path, package, true);
    }
    return is_found;
}

/* Returns whether there is such a folder or script. */
static bool follow_from(Path *path, const FolderRequest *request, const char *current)
{
    Arena *arena = path->arena;
    const char *given = request->path;
    if (*given == '~')
        given = arena_printf(arena, "%s%s", g_get_home_dir(), given + 1);
    const char *full = path_absolute(arena, current, given);
    if (request->use == FOLDER_SCRIPT) {
        full = g_file_test(full, G_FILE_TEST_IS_REGULAR) ? full : arena_printf(arena, "%s.m", full);
        if (path_exists(full) && is_new(path, "script", full)) {
            add_to_program(path, full);
            enter(path, path_folder(arena, full));
        }
        return path_exists(full);
    }
    if (!is_folder(full))
        return false;
    if (request->use == FOLDER_TREE)
        add_tree(path, full);
    else if (request->use == FOLDER_ENTERED)
        enter(path, full);
    else
        add_folder(path, full, true);
    return true;
}

/* A folder that is not here may be there where the program runs. */
static bool follow(Path *path, const FolderRequest *request)
{
    if (request->use == FOLDER_UNKNOWN || request->use == FOLDER_IMPORT)
        return request->use == FOLDER_IMPORT && follow_import(path, request->path);
    bool is_found = false;
    for (int i = 0, count = path->entered.count; i < count && count <= MOST_FOLDERS; i++)
        is_found |= follow_from(path, request, path->entered.items[i]);
    return is_found;
}

/* The words of a text, but for lines of comment. */
static GHashTable *words_of(Arena *arena, const char *text)
{
    GHashTable *words = arena_string_table(arena);
    char *copy = arena_strdup(arena, text);
    for (bool starts_line = true; *copy;) {
        if (starts_line && (*copy == '%' || *copy == '#'))
            copy += strcspn(copy, "\r\n");
        size_t length = scan_name_length(copy);
        char *word = copy, after = copy[length];
        starts_line = after == '\r' || after == '\n' ||
                      (starts_line && length == 0 && g_ascii_isspace(after));
        copy[length] = '\0';
        copy += length + (after != '\0');
        if (length > 0)
            g_hash_table_add(words, word);
    }
    return words;
}

/* In Octave, the functions that a script defines are there for all. */
static void read_member(Path *path, const Source *source, const Unit *unit)
{
    GHashTable *words = words_of(path->arena, source->text);
    bool may_change = false;
    GHashTableIter next;
    g_hash_table_iter_init(&next, words);
    for (void *word; g_hash_table_iter_next(&next, &word, NULL);) {
        g_hash_table_add(path->words, word);
        may_change |= folders_are_changed_by(word);
    }
    path->file->has_classes |= g_hash_table_contains(words, "classdef");
    bool may_define =
        g_hash_table_contains(words, "function") &&
        !g_regex_match_simple("\\A(\\s|[%#].*+)*+function", source->text, G_REGEX_RAW, 0);
    if (!may_change && !may_define)
        return;
    unit = unit ? unit : matlab_read_text(path->arena, source, &(Diag){0});
    path->file->has_unknown_path |= !unit && may_change;
    if (!unit)
        return;
    folders_requested(path->arena, unit, &path->requests);
    bool is_script =
        unit->routines.count > 0 && ((const Workspace *)unit->routines.items[0].details)->is_script;
    for (int i = 1; is_script && i < unit->routines.count; i++)
        add_function(path, unit->routines.items[i].symbol->name);
}

/* Adds the files of the folders that name this one, directly or through each other. */
static void add_callers(Path *path, const char *file, const StringList *folders)
{
    Arena *arena = path->arena;
    StringList others = {0}, called = {0};
    StringList texts = {0};
    for (int i = 0; i < folders->count; i++) {
        StringList names = folder_list(arena, folders->items[i]);
        for (int k = 0; k < names.count; k++) {
            const char *full = path_join(arena, folders->items[i], names.items[k]);
            bool is_code =
                g_str_has_suffix(full, ".m") && g_file_test(full, G_FILE_TEST_IS_REGULAR);
            const char *text = is_code ? file_read(arena, full, NULL) : NULL;
            if (text && !g_str_equal(full, file)) {
                VECTOR_PUSH(arena, &others, full);
                VECTOR_PUSH(arena, &texts, text);
            }
        }
    }
    VECTOR_PUSH(arena, &called, stem_of(path, file));
    GHashTable **words = ARENA_ARRAY(arena, GHashTable *, texts.count);
    for (int i = 0; i < called.count; i++)
        for (int k = 0; k < texts.count; k++) {
            if (!words[k] && strstr(texts.items[k], called.items[i]))
                words[k] = words_of(arena, texts.items[k]);
            if (words[k] && g_hash_table_contains(words[k], called.items[i])) {
                g_hash_table_remove_all(words[k]);
                add_to_program(path, others.items[k]);
                enter(path, path_folder(arena, others.items[k]));
                VECTOR_PUSH(arena, &called, stem_of(path, others.items[k]));
            }
        }
}

/* A file in private, @class or +package is reached from the folder above. */
static void add_surroundings(Path *path, const char *file)
{
    Arena *arena = path->arena;
    StringList near = {0};
    const char *folder = path_folder(arena, file);
    for (bool is_inner = true; is_inner; folder = path_folder(arena, folder)) {
        const char *name = path_name(folder);
        is_inner = *name == '@' || *name == '+' || g_str_equal(name, "private");
        enter(path, folder);
        add_folder(path, path_join(arena, folder, "private"), true);
        VECTOR_PUSH(arena, &near, folder);
    }
    VECTOR_PUSH(arena, &near, folder);
    add_callers(path, file, &near);
}

static void add_list(Path *path, const char *list)
{
    g_auto(GStrv) entries = g_strsplit(list ? list : "", ":", -1);
    for (char **entry = entries; *entry; entry++)
        VECTOR_PUSH(path->arena, &path->requests,
                    (FolderRequest){FOLDER_ADDED, arena_strdup(path->arena, *entry)});
}

/* What is on the path before the program starts. */
static void add_startup(Path *path, const ReadOptions *options)
{
    Arena *arena = path->arena;
    const char *current = path_absolute(arena, options->directory, ".");
    enter(path, current);
    add_list(path, g_getenv("OCTAVE_PATH"));
    add_list(path, g_getenv("MATLABPATH"));
    for (int i = 0; i < options->flags.count; i++) {
        const char *flag = options->flags.items[i], *before = i ? options->flags.items[i - 1] : "";
        if (g_str_has_prefix(flag, "--path="))
            add_list(path, strchr(flag, '=') + 1);
        else if (g_str_equal(before, "--path") || g_str_equal(before, "-p"))
            add_list(path, flag);
    }
    add_to_program(path, path_join(arena, current, ".octaverc"));
    add_to_program(path, path_join(arena, g_get_home_dir(), ".octaverc"));
    add_folder(path, path_join(arena, g_get_home_dir(), "Documents/MATLAB"), true);
    g_hash_table_add(path->words, (void *)"startup");
    for (int i = 0; i < options->other_sources.count; i++) {
        const char *other = path_absolute(arena, NULL, options->other_sources.items[i]);
        add_to_program(path, other);
        enter(path, path_folder(arena, other));
    }
}

/* A class's constructor is named by its file too. */
static void add_named(Path *path)
{
    int kept = 0;
    for (int i = 0; i < path->unnamed.count; i++) {
        const char *file = path->unnamed.items[i];
        if (g_hash_table_contains(path->words, stem_of(path, file)))
            add_to_program(path, file);
        else
            path->unnamed.items[kept++] = file;
    }
    path->unnamed.count = kept;
}

/* A `cd` is followed once, or `cd ..` would climb to the root. The rest are followed again from
 * any folder that is entered later. */
static void follow_program(Path *path)
{
    for (int read = 0, followed = 0, round = 0; round == 0 || read < path->program.count; round++) {
        for (const char *problem = NULL; read < path->program.count; read++) {
            const Source *source = source_load(path->arena, path->program.items[read], &problem);
            if (source)
                read_member(path, source, NULL);
        }
        for (; followed < path->requests.count; followed++)
            if (path->requests.items[followed].use == FOLDER_ENTERED)
                path->file->has_unknown_path |= !follow(path, &path->requests.items[followed]);
        for (int i = 0; i < path->requests.count; i++)
            if (path->requests.items[i].use != FOLDER_ENTERED)
                follow(path, &path->requests.items[i]);
        add_named(path);
    }
    for (int i = 0; i < path->requests.count; i++)
        if (path->requests.items[i].use != FOLDER_ENTERED)
            path->file->has_unknown_path |= !follow(path, &path->requests.items[i]);
}

void matlab_read_path(const Unit *unit, MatlabFile *file, const ReadOptions *options)
{
    Arena *arena = arena_new();
    Path path = {.arena = arena,
                 .kept = unit->arena,
                 .file = file,
                 .seen = arena_string_table(arena),
                 .words = arena_string_table(arena)};
    const char *own = path_absolute(arena, NULL, unit->source->path);
    is_new(&path, "file", own);
    add_surroundings(&path, own);
    add_startup(&path, options);
    read_member(&path, unit->source, unit);
    follow_program(&path);
    arena_free(arena);
}
