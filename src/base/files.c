/* Files, folders and paths. */
#include "base/files.h"

#include "base/draft.h"
#include "base/formats.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

bool path_stays_inside(const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    return *path && *path != '/' && !g_strv_contains((const char *const *)parts, "..");
}

bool path_exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

bool path_is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

const char *path_unused(Arena *arena, const char *path)
{
    const char *unused = path;
    for (int number = 2; path_exists(unused); number++)
        unused = arena_printf(arena, "%s-%d", path, number);
    return unused;
}

const char *path_check_writable(Arena *arena, const char *path, bool is_folder)
{
    const char *existing = path_existing(arena, path);
    const bool needs_folder = is_folder || !g_file_test(path, G_FILE_TEST_EXISTS);
    if (needs_folder != g_file_test(existing, G_FILE_TEST_IS_DIR))
        return file_problem(arena, path, needs_folder ? ENOTDIR : EISDIR);
    return access(existing, W_OK) == 0 ? NULL : file_problem(arena, path, errno);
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

const char *file_problem(Arena *arena, const char *path, int error)
{
    return arena_printf(arena, "cannot write %s: %s", path, disk_explain(arena, path, error));
}

const char *file_write(Arena *arena, const char *path, const char *bytes, gssize size)
{
    Draft draft;
    const char *problem =
        draft_write(arena, path, bytes, size < 0 ? strlen(bytes) : (size_t)size, false, &draft);
    return problem ? problem : draft_commit(&draft);
}

static const char *write_device(Arena *arena, const char *path, const char *bytes, size_t size)
{
    const int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0)
        return file_problem(arena, path, errno);
    const int error = descriptor_write(file, bytes, size);
    close(file);
    return error ? file_problem(arena, path, error) : NULL;
}

const char *file_replace(Arena *arena, const char *path, const char *bytes, gssize size)
{
    const size_t length = size < 0 ? strlen(bytes) : (size_t)size;
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return write_device(arena, path, bytes, length);
    if (exists && access(path, W_OK) != 0)
        return file_problem(arena, path, errno);
    const char *real = exists ? path_real(arena, path) : NULL;
    const char *problem = format_check_older(arena, path);
    Draft draft;
    if (problem || (problem = draft_write(arena, real ? real : path, bytes, length, true, &draft)))
        return problem;
    if (exists)
        chmod(draft.path, status.st_mode & ALLPERMS);
    return draft_commit(&draft);
}

const char *folder_make(Arena *arena, const char *path)
{
    if (g_mkdir_with_parents(path, 0777) == 0)
        return NULL;
    return arena_printf(arena, "cannot make the folder %s: %s", path,
                        disk_explain(arena, path, errno));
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
