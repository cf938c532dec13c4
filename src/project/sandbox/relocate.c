/* Rewriting absolute paths in commands and in build files. */
#include "project/sandbox/relocate.h"

#include "base/files.h"
#include "project/command_lines.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

enum { LARGEST_BUILD_FILE = 16 << 20 };

static bool replace_folder(GString *text, const char *from, const char *to)
{
    g_autofree char *escaped = g_regex_escape_string(from, -1);
    g_autofree char *pattern =
        g_strdup_printf("(?:(?<=-[A-Za-z]|-isystem|-iquote)|(?<![\\w./-]))%s(?![\\w.-])", escaped);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autofree char *replaced = g_regex_replace_literal(regex, text->str, -1, 0, to, 0, NULL);
    if (!replaced || strcmp(replaced, text->str) == 0)
        return false;
    g_string_assign(text, replaced);
    return true;
}

/* Spaces stand plainly, or are escaped for make and the shell, or for Ninja. */
static bool relocate_from(const char *home, const char *copy, GString *text)
{
    static const char *const spaces[] = {" ", "\\ ", "$ "};
    bool is_changed = false;
    size_t forms = strchr(home, ' ') ? G_N_ELEMENTS(spaces) : 1;
    for (size_t i = 0; i < forms && strcmp(home, "/") != 0; i++) {
        g_autoptr(GString) from = g_string_new(home);
        g_string_replace(from, " ", spaces[i], 0);
        if (strstr(text->str, from->str))
            is_changed |= replace_folder(text, from->str, copy);
    }
    return is_changed;
}

bool relocate_text(const Relocation *relocation, GString *text)
{
    bool is_changed = relocate_from(relocation->home, relocation->copy, text);
    if (strcmp(relocation->alias, relocation->home) != 0)
        is_changed |= relocate_from(relocation->alias, relocation->copy, text);
    return is_changed;
}

static const char *relocate_file(Arena *arena, const Relocation *relocation, const char *path)
{
    struct stat status;
    g_autofree char *bytes = NULL;
    size_t size = 0;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size > LARGEST_BUILD_FILE || !g_file_get_contents(path, &bytes, &size, NULL) ||
        strlen(bytes) != size)
        return NULL;
    g_autoptr(GString) text = g_string_new(bytes);
    if (!relocate_text(relocation, text))
        return NULL;
    const char *problem = file_write(arena, path, text->str, -1);
    chmod(path, status.st_mode);
    utimensat(AT_FDCWD, path, (struct timespec[]){status.st_atim, status.st_mtim}, 0);
    return problem;
}

/* CMake records the path by which the shell reached the folder, which may differ from today's. */
static void learn_alias(Arena *arena, Relocation *relocation, const char *cache)
{
    static const char key[] = "\nCMAKE_HOME_DIRECTORY:INTERNAL=";
    const char *text = file_read(arena, cache, NULL), *entry = text ? strstr(text, key) : NULL;
    if (!entry)
        return;
    entry += strlen(key);
    const char *path = arena_strndup(arena, entry, strcspn(entry, "\r\n"));
    for (; path[0] == '/' && path[1]; path = path_folder(arena, path))
        if (strcmp(path, relocation->home) != 0 &&
            g_strcmp0(path_real(arena, path), relocation->home) == 0)
            relocation->alias = path;
}

const char *relocate_build_files(Arena *arena, Relocation *relocation, const StringList *files)
{
    for (int i = 0; i < files->count; i++)
        if (strcmp(path_name(files->items[i]), "CMakeCache.txt") == 0)
            learn_alias(arena, relocation, files->items[i]);
    const char *problem = NULL;
    for (int i = 0; i < files->count && !problem; i++)
        if (file_kind(files->items[i]) == FILE_OTHER)
            problem = relocate_file(arena, relocation, files->items[i]);
    return problem;
}
