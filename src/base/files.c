/* Files, folders and paths. */
#include "base/files.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { OPEN_FOLDERS = 32 };

const char *path_join(Arena *arena, const char *folder, const char *name)
{
    if (g_path_is_absolute(name))
        return name;
    return arena_defer(arena, g_build_filename(folder, name, NULL), g_free);
}

const char *path_absolute(Arena *arena, const char *folder, const char *path)
{
    return arena_defer(arena, g_canonicalize_filename(path, folder), g_free);
}

const char *path_real(Arena *arena, const char *path)
{
    return arena_defer(arena, realpath(path, NULL), free);
}

const char *path_folder(Arena *arena, const char *path)
{
    return arena_defer(arena, g_path_get_dirname(path), g_free);
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_inside(const char *folder, const char *path)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    if (strncmp(folder, path, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path[length] && path[length + 1] ? path + length + 1 : ".";
}

const char *path_existing(Arena *arena, const char *path)
{
    const char *real = path_real(arena, path);
    for (path = path_absolute(arena, NULL, path); !real; path = path_folder(arena, path))
        real = path_real(arena, path);
    return real;
}

const char *file_read(Arena *arena, const char *path, size_t *size)
{
    char *bytes = NULL;
    g_file_get_contents(path, &bytes, size, NULL);
    return arena_defer(arena, bytes, g_free);
}

const char *file_write(Arena *arena, const char *path, const char *bytes, gssize size)
{
    const char *problem = folder_make(arena, path_folder(arena, path));
    g_autoptr(GError) error = NULL;
    if (problem ||
        g_file_set_contents_full(path, bytes, size, G_FILE_SET_CONTENTS_CONSISTENT, 0666, &error))
        return problem;
    const char *cause = g_strrstr(error->message, ": ");
    return arena_printf(arena, "cannot write %s: %s", path, cause ? cause + 2 : error->message);
}

const char *file_replace(Arena *arena, const char *path, const char *text)
{
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    const char *real = exists ? path_real(arena, path) : NULL;
    const char *problem = file_write(arena, real ? real : path, text, -1);
    if (exists && !problem)
        chmod(path, status.st_mode & ALLPERMS);
    return problem;
}

const char *folder_make(Arena *arena, const char *path)
{
    if (g_mkdir_with_parents(path, 0777) == 0)
        return NULL;
    return arena_printf(arena, "cannot make the folder %s: %s", path, g_strerror(errno));
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

StringList folder_list(Arena *arena, const char *path)
{
    StringList names = {0};
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        VECTOR_PUSH(arena, &names, arena_strdup(arena, name));
    if (names.count > 0)
        qsort((void *)names.items, (size_t)names.count, sizeof names.items[0], compare_names);
    return names;
}

static int unlock_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)place;
    if ((kind == FTW_D || kind == FTW_DNR) && (status->st_mode & S_IRWXU) != S_IRWXU)
        chmod(path, S_IRWXU);
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void folder_remove(const char *path)
{
    nftw(path, unlock_entry, OPEN_FOLDERS, FTW_PHYS);
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_PHYS | FTW_DEPTH);
}

static void remove_temporary(void *path)
{
    folder_remove(path);
}

const char *folder_temporary(Arena *arena, const char **problem)
{
    char *path = arena_printf(arena, "%s/whet-XXXXXX", g_get_tmp_dir());
    if (!g_mkdtemp(path)) {
        *problem = arena_printf(arena, "cannot make a folder in %s: %s; set TMPDIR to another",
                                g_get_tmp_dir(), g_strerror(errno));
        return NULL;
    }
    return arena_defer(arena, arena_strdup(arena, path_real(arena, path)), remove_temporary);
}
