/* The user's files that whet has patched. */
#include "cli/marked/files.h"

#include "base/files.h"
#include "base/ledger.h"
#include "lang/language.h"
#include "matlab/compile/sources.h"
#include "patch/check.h"

#include <string.h>

/* Not whet's results, which hold copies, nor a build's own folder. */
static bool holds_copies(Arena *arena, const char *folder)
{
    return ledger_exists(arena, folder) ||
           (path_exists(path_join(arena, folder, "CMakeCache.txt")) &&
            !path_exists(path_join(arena, folder, "CMakeLists.txt")));
}

static void list_sources(Arena *arena, const char *folder, StringList *paths)
{
    const StringList names = folder_list(arena, folder);
    for (int i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        const char *path = g_str_equal(folder, ".") ? name : path_join(arena, folder, name);
        if (*name == '.' || strstr(name, ".whet."))
            continue;
        if (language_of_path(name) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            VECTOR_PUSH(arena, paths, path);
        else if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK) &&
                 g_file_test(path, G_FILE_TEST_IS_DIR) && !holds_copies(arena, path))
            list_sources(arena, path, paths);
    }
}

/* Returns why the file cannot be read, or NULL. */
static const char *add_file(Arena *arena, const char *path, GHashTable *seen, MarkedFiles *files)
{
    const char *problem = NULL, *real = path_real(arena, path);
    if (real && !g_hash_table_add(seen, (void *)real))
        return NULL;
    g_autofree char *text = NULL;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &text, NULL, NULL) &&
        !marks_may_be_in(text))
        return NULL;
    const Source *source = source_load(arena, path, &problem);
    const PatchMarks marks = source ? marks_scan(arena, source) : (PatchMarks){0};
    if (marks.damage || marks.hunks.count || marks.additions.count)
        VECTOR_PUSH(arena, files, marks);
    return problem;
}

Status marked_find(Cli *cli, MarkedFiles *files)
{
    Arena *arena = cli->arena;
    StringList paths = {0};
    for (int i = 0; i < MAX(cli->operands.count, 1); i++) {
        const char *operand = cli->operands.count ? cli->operands.items[i] : ".";
        if (g_file_test(operand, G_FILE_TEST_IS_DIR))
            list_sources(arena, operand, &paths);
        else if (path_exists(operand) || !cli_option(cli, "if-there") ||
                 !cli_is_given(cli, "if-there"))
            VECTOR_PUSH(arena, &paths, operand);
    }
    GHashTable *seen = arena_string_table(arena);
    Status status = STATUS_OK;
    for (int i = 0; i < paths.count; i++) {
        const char *problem = add_file(arena, paths.items[i], seen, files);
        if (problem)
            status = cli_fail(cli, "cannot read %s: %s", paths.items[i], problem);
    }
    return status;
}

Status marked_require_sound(Cli *cli, const MarkedFiles *files)
{
    Status status = STATUS_OK;
    for (int i = 0; i < files->count; i++)
        if (check_damage(&files->items[i], diag_error, &cli->diag))
            status = STATUS_FAILED;
    return status == STATUS_OK ? status : cli_fail(cli, "no file was changed");
}

void marked_warn(Cli *cli, const StringList *paths)
{
    Arena *arena = arena_new();
    const char *here = path_absolute(arena, NULL, ".");
    StringList all = {0};
    for (int i = 0; i < paths->count; i++)
        if (language_of_path(paths->items[i]))
            VECTOR_PUSH(arena, &all, paths->items[i]);
    Library *library = digest_library(arena);
    if (paths->count)
        digest_add_included(library, &(StringList){0}, &all);
    else
        list_sources(arena, ".", &all);
    MarkedFiles files = {0};
    GHashTable *seen = arena_string_table(arena);
    for (int i = 0; i < all.count; i++) {
        const char *inside = path_inside(here, all.items[i]);
        add_file(arena, inside ? inside : all.items[i], seen, &files);
    }
    for (int i = 0; i < files.count; i++)
        check_report(arena, library, &files.items[i], diag_warning, &cli->diag);
    arena_free(arena);
}

const char *marked_path(Arena *arena, const PatchMarks *marks, const char *relative)
{
    return path_absolute(arena, NULL, path_join(arena, check_folder(arena, marks), relative));
}

static bool has_compiled_loops(Arena *arena, const char *folder)
{
    const StringList names = folder_list(arena, folder);
    for (int i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        const char *text = g_str_has_suffix(name, ".c") && !g_str_equal(name, SOURCES_RUNTIME)
                               ? file_read(arena, path_join(arena, folder, name), NULL)
                               : NULL;
        if (text && strstr(text, SOURCES_HEADER))
            return true;
    }
    return false;
}

void marked_remove_added(Cli *cli, const PatchMarks *marks, const Hunk *hunk)
{
    Arena *arena = cli->arena;
    for (int i = 0; i < hunk->record.added.count; i++) {
        const UsedFile *added = &hunk->record.added.items[i];
        const char *path = marked_path(arena, marks, added->path);
        const char *text = g_str_has_suffix(path, ".c") ? file_read(arena, path, NULL) : NULL;
        if (!text)
            continue;
        if (!g_str_equal(digest_of_text(arena, text), added->digest) ||
            !strstr(text, SOURCES_HEADER)) {
            diag_warning(&cli->diag, NOWHERE, "%s stays, as it was edited; nothing calls it now",
                         path);
            continue;
        }
        remove(path);
        remove(sources_product(arena, path));
        const char *folder = path_folder(arena, path);
        if (!has_compiled_loops(arena, folder)) {
            remove(path_join(arena, folder, SOURCES_RUNTIME));
            remove(path_join(arena, folder, SOURCES_HEADER));
        }
    }
}
