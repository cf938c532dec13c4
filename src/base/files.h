/* Files, folders and paths. A function that returns a string called a problem returns NULL when it
 * succeeds, and otherwise a message that names the file and the cause. */
#ifndef WHET_BASE_FILES_H
#define WHET_BASE_FILES_H

#include "base/arena.h"

/* `name` inside `folder`, unless it is absolute. */
const char *path_join(Arena *arena, const char *folder, const char *name);

/* Absolute and without . and .. parts; links are not followed. A NULL folder is the current one. */
const char *path_absolute(Arena *arena, const char *folder, const char *path);

/* Absolute, with links followed; NULL if there is no such file. */
const char *path_real(Arena *arena, const char *path);

const char *path_folder(Arena *arena, const char *path);
const char *path_name(const char *path);

/* The rest of `path` if it lies inside `folder`, "." for the folder itself, else NULL. */
const char *path_inside(const char *folder, const char *path);

/* Whether it is relative and has no .. part. */
bool path_stays_inside(const char *path);

/* Also true of a link that leads nowhere. */
bool path_exists(const char *path);

bool path_is_same_file(const char *a, const char *b);

/* `path` if nothing has that name, else the first free one of PATH-2, PATH-3 and so on. */
const char *path_unused(Arena *arena, const char *path);

/* Whether a file, or files in a folder, could be written there. Returns a problem. */
const char *path_check_writable(Arena *arena, const char *path, bool is_folder);

/* `path` if it exists, else the nearest folder above it that does; absolute, with links followed.
 */
const char *path_existing(Arena *arena, const char *path);

/* NULL, or the message that the disk which holds `path` is full: almost no blocks or inodes are
 * left. The disk is named by its mount point. `path` need not exist. */
const char *disk_problem(Arena *arena, const char *path);

/* The cause of a failed write to `path`, from its errno. A full disk or quota names the disk. */
const char *disk_explain(Arena *arena, const char *path, int error);

/* The problem that a write to `path` failed with this errno. */
const char *file_problem(Arena *arena, const char *path, int error);

/* The bytes and then a NUL, or NULL if it cannot be read. `size` may be NULL. */
const char *file_read(Arena *arena, const char *path, size_t *size);

/* For scratch files. Writes all or nothing, making folders as needed. Returns a problem. A size of
 * -1 means strlen. */
const char *file_write(Arena *arena, const char *path, const char *bytes, gssize size);

/* For a file that the user has named as an output: as file_write, but behind any link, and a file
 * that exists keeps its mode. A device is written to, and a file of a newer version is refused. */
const char *file_replace(Arena *arena, const char *path, const char *bytes, gssize size);

/* Makes a folder and those above it. Returns a problem. */
const char *folder_make(Arena *arena, const char *path);

/* The names in a folder, sorted; none if it cannot be read. */
StringList folder_list(Arena *arena, const char *path);

/* Removes a file, or a folder with all in it. It follows no link and enters no mount point. */
void folder_remove(const char *path);

/* Removes the scratch folders in `folder` that this user's whet left when it was killed. */
void folder_reclaim(const char *folder);

/* A new folder under TMPDIR that is removed when the arena is freed, or else by a later whet.
 * Returns NULL, with the cause in *problem, if it cannot be made. */
const char *folder_temporary(Arena *arena, const char **problem);

#endif
