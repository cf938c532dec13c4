/* Detecting that a disk is full, and which one. */
#include "base/files.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* A writer that fails removes its unfinished file, so a full disk seldom shows exactly 0. */
enum { LEAST_BYTES = 1 << 20, LEAST_INODES = 8 };

static const char *mount_point(Arena *arena, const char *path)
{
    path = path_existing(arena, path);
    struct stat own, above;
    while (!g_str_equal(path, "/") && stat(path, &own) == 0 &&
           stat(path_folder(arena, path), &above) == 0 &&
           (above.st_dev == own.st_dev || !S_ISDIR(own.st_mode)))
        path = path_folder(arena, path);
    return path;
}

const char *disk_explain(Arena *arena, const char *path, int error)
{
    if (!g_file_test(path_existing(arena, path), G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR))
        return g_strerror(error);
    if (error == ENOSPC)
        return arena_printf(arena, "the disk mounted at %s is full", mount_point(arena, path));
    if (error == EDQUOT)
        return arena_printf(arena, "your quota on the disk mounted at %s is full",
                            mount_point(arena, path));
    return g_strerror(error);
}

const char *disk_problem(Arena *arena, const char *path)
{
    struct statvfs disk;
    if (statvfs(path_existing(arena, path), &disk) != 0)
        return NULL;
    const fsblkcnt_t blocks = geteuid() == 0 ? disk.f_bfree : disk.f_bavail;
    /* A total of 0 means that there is no limit. */
    const bool is_full = (disk.f_blocks > 0 && blocks * disk.f_frsize < LEAST_BYTES) ||
                         (disk.f_files > 0 && disk.f_favail < LEAST_INODES);
    return is_full ? disk_explain(arena, path, ENOSPC) : NULL;
}
