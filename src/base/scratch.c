/* Scratch folders: making them, removing them, and removing those that a killed whet left.
 *
 * Each holds a marker file that names its process. A lock would not do: many shared file systems
 * have none, or only within one host. A folder is removed only when its process is known to be
 * gone. */
#include "base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEMPLATE "whet-XXXXXX"

static const char MARK[] = ".whet-owner";

/* A marker's lines. Its folder's name is among them, so that a copy is nobody's. */
enum { MARK_FOLDER, MARK_HOST, MARK_BOOT, MARK_NAMESPACE, MARK_PID, MARK_START, MARK_LINES };

/* In /proc/PID/stat, counted from the field after the program's name. */
enum { STAT_STATE = 0, STAT_START = 19 };

/* Returns whether it is a folder that has to be emptied first. A mount point is not: it is busy. */
static bool try_removing(int folder, const char *name)
{
    return unlinkat(folder, name, 0) != 0 && unlinkat(folder, name, AT_REMOVEDIR) != 0 &&
           (errno == ENOTEMPTY || errno == EEXIST);
}

static int enter(int folder, const char *name)
{
    fchmodat(folder, name, S_IRWXU, 0);
    return openat(folder, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

typedef struct {
    StringList names; /* those that are left; the last is being emptied */
    struct stat status;
} Level;

/* The marker goes last, so that a removal that is cut short can be resumed. */
static Level read_level(Arena *arena, int folder)
{
    Level level = {0};
    fstat(folder, &level.status);
    VECTOR_PUSH(arena, &level.names, MARK);
    DIR *stream = fdopendir(fcntl(folder, F_DUPFD_CLOEXEC, 0));
    for (const struct dirent *entry; stream && (entry = readdir(stream));)
        if (!g_strv_contains((const char *const[]){".", "..", MARK, NULL}, entry->d_name))
            VECTOR_PUSH(arena, &level.names, arena_strdup(arena, entry->d_name));
    if (stream)
        closedir(stream);
    return level;
}

/* Closes the folder. Returns -1 if the one above is no longer `above`. */
static int leave(int folder, const Level *above)
{
    struct stat status;
    const int parent = openat(folder, "..", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    close(folder);
    if (parent < 0 || (fstat(parent, &status) == 0 && status.st_dev == above->status.st_dev &&
                       status.st_ino == above->status.st_ino))
        return parent;
    close(parent);
    return -1;
}

/* Closes the folder. It holds one descriptor and builds no path, so no depth is too great. */
static void empty_folder(Arena *arena, int folder)
{
    VECTOR(Level) levels = {0};
    VECTOR_PUSH(arena, &levels, read_level(arena, folder));
    while (folder >= 0) {
        StringList *names = &levels.items[levels.count - 1].names;
        if (names->count > 0) {
            const char *name = names->items[names->count - 1];
            const int inner = try_removing(folder, name) ? enter(folder, name) : -1;
            if (inner < 0) {
                names->count--;
                continue;
            }
            close(folder);
            folder = inner;
            VECTOR_PUSH(arena, &levels, read_level(arena, folder));
        } else if (--levels.count > 0) {
            Level *above = &levels.items[levels.count - 1];
            folder = leave(folder, above);
            if (folder >= 0)
                unlinkat(folder, above->names.items[--above->names.count], AT_REMOVEDIR);
        } else {
            close(folder);
            folder = -1;
        }
    }
}

void folder_remove(const char *path)
{
    const int folder = try_removing(AT_FDCWD, path) ? enter(AT_FDCWD, path) : -1;
    if (folder < 0)
        return;
    Arena *arena = arena_new();
    empty_folder(arena, folder);
    arena_free(arena);
    rmdir(path);
}

static const char *read_line(Arena *arena, const char *path)
{
    const char *text = file_read(arena, path, NULL);
    return text ? arena_strndup(arena, text, strcspn(text, "\n")) : "";
}

static const char *read_link(Arena *arena, const char *path)
{
    const char *target = arena_defer(arena, g_file_read_link(path, NULL), g_free);
    return target ? target : "";
}

/* When the process began, which tells it from a later one of that number; "" if it has ended. */
static const char *start_time(Arena *arena, const char *pid)
{
    const char *text = file_read(arena, arena_printf(arena, "/proc/%s/stat", pid), NULL);
    const char *end = text ? strrchr(text, ')') : NULL;
    g_auto(GStrv) fields = g_strsplit(end && end[1] ? end + 2 : "", " ", -1);
    return g_strv_length(fields) > STAT_START && *fields[STAT_STATE] != 'Z'
               ? arena_strdup(arena, fields[STAT_START])
               : "";
}

typedef struct {
    const char *lines[MARK_LINES + 1];
} Mark;

static Mark own_mark(Arena *arena, const char *name)
{
    const char *pid = read_link(arena, "/proc/self");
    return (Mark){{[MARK_FOLDER] = name,
                   [MARK_HOST] = arena_printf(arena, "%s %s", g_get_host_name(),
                                              read_line(arena, "/etc/machine-id")),
                   [MARK_BOOT] = read_line(arena, "/proc/sys/kernel/random/boot_id"),
                   [MARK_NAMESPACE] = read_link(arena, "/proc/self/ns/pid"),
                   [MARK_PID] = pid,
                   [MARK_START] = start_time(arena, pid)}};
}

/* Of another host or container nothing can be known. */
static bool is_abandoned(Arena *arena, const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid())
        return false;
    const char *text = file_read(arena, path_join(arena, path, MARK), NULL);
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    const Mark own = own_mark(arena, path_name(path));
    if (g_strv_length(lines) != MARK_LINES)
        return false;
    for (int i = 0; i < MARK_LINES; i++)
        if (!*lines[i] || !*own.lines[i] ||
            (i <= MARK_HOST && !g_str_equal(lines[i], own.lines[i])))
            return false;
    if (!g_str_equal(lines[MARK_BOOT], own.lines[MARK_BOOT])) /* containers may share a name */
        return !g_str_has_suffix(own.lines[MARK_HOST], " ");
    return g_str_equal(lines[MARK_NAMESPACE], own.lines[MARK_NAMESPACE]) &&
           !g_str_equal(lines[MARK_START], start_time(arena, lines[MARK_PID]));
}

void folder_reclaim(const char *folder)
{
    Arena *arena = arena_new();
    const StringList names = folder_list(arena, folder);
    for (int i = 0; i < names.count; i++)
        if (g_pattern_match_simple("whet-??????", names.items[i]) &&
            is_abandoned(arena, path_join(arena, folder, names.items[i])))
            folder_remove(path_join(arena, folder, names.items[i]));
    arena_free(arena);
}

static void remove_temporary(void *path)
{
    folder_remove(path);
}

const char *folder_temporary(Arena *arena, const char **problem)
{
    const char *parent = g_get_tmp_dir();
    folder_reclaim(parent);
    char *path = arena_printf(arena, "%s/" TEMPLATE, parent);
    if (!g_mkdtemp(path)) {
        *problem = arena_printf(arena, "cannot make a folder in %s: %s; set TMPDIR to another",
                                parent, disk_explain(arena, parent, errno));
        return NULL;
    }
    path = arena_defer(arena, arena_strdup(arena, path_real(arena, path)), remove_temporary);
    Mark mark = own_mark(arena, path_name(path));
    g_autofree char *text = g_strjoinv("\n", (char **)mark.lines);
    const char *failure = file_write(arena, path_join(arena, path, MARK), text, -1);
    if (failure)
        *problem = arena_printf(arena, "%s; set TMPDIR to another folder", failure);
    return failure ? NULL : path;
}
