/* Deciding on each file call. */
#include "project/sandbox/gate.h"

#include "base/files.h"
#include "base/process.h"
#include "project/sandbox/launchers.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { MOST_BLOCKED = 1000 };

bool gate_is_foreign(unsigned user, unsigned group)
{
    return user != geteuid() || group != getegid();
}

static bool is_inside_any(const StringList *folders, const char *path)
{
    for (int i = 0; i < folders->count; i++)
        if (path_inside(folders->items[i], path))
            return true;
    return false;
}

static void note_blocked(Gate *gate, const char *path)
{
    if (gate->blocked.count < MOST_BLOCKED)
        VECTOR_PUSH(gate->arena, &gate->blocked, arena_strdup(gate->arena, path));
}

static const char *seen(Arena *arena, const FileCall *call, const char *path)
{
    return arena_printf(arena, "%s%s", call->root, path);
}

static bool is_device(Arena *arena, const FileCall *call)
{
    struct stat status;
    return call->kind == FILE_CALL_CHANGE && lstat(seen(arena, call, call->path), &status) == 0 &&
           !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode) && !S_ISLNK(status.st_mode);
}

/* MPI needs files in /dev/shm. It may make new ones, which are removed after the run. */
static bool may_write_in_copy(Arena *arena, Gate *gate, const char *path)
{
    if (is_inside_any(&gate->shared, path) || is_inside_any(&gate->leftovers, path))
        return true;
    if (strcmp(path_folder(arena, path), "/dev/shm") != 0 || access(path, F_OK) == 0 ||
        g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        return false;
    VECTOR_PUSH(gate->arena, &gate->leftovers, arena_strdup(gate->arena, path));
    return true;
}

static bool has_foreign_part(Arena *arena, const Gate *gate, const char *path)
{
    for (; !layer_has_adopted(gate->layer, path); path = path_folder(arena, path)) {
        struct stat status;
        if (lstat(path, &status) == 0 && gate_is_foreign(status.st_uid, status.st_gid))
            return true;
    }
    return false;
}

/* Whether the user could really change this file or folder, and the child will fail to. */
static bool overlay_bars(Arena *arena, const Gate *gate, const FileCall *call, const char *path)
{
    struct statvfs disk;
    if (access(path, W_OK) != 0)
        return false;
    return (statvfs(seen(arena, call, path), &disk) == 0 && (disk.f_flag & ST_RDONLY)) ||
           (!gate->has_all_users && has_foreign_part(arena, gate, path));
}

/* Returns an errno value if the call must not go on. */
static int check_path(Arena *arena, Gate *gate, const FileCall *call, const char *path)
{
    if (!gate->is_overlay) {
        if (may_write_in_copy(arena, gate, path))
            return 0;
        note_blocked(gate, path);
        return EACCES;
    }
    const bool changes_folder = call->kind != FILE_CALL_CHANGE;
    if (!is_inside_any(&gate->shared, path) &&
        ((changes_folder && overlay_bars(arena, gate, call, path_folder(arena, path))) ||
         (!g_file_test(path, G_FILE_TEST_IS_SYMLINK) && overlay_bars(arena, gate, call, path))))
        note_blocked(gate, path);
    return 0;
}

/* An unprivileged overlay cannot rename a real folder, nothing is renamed from one overlay to
 * another, and Landlock's first version moves nothing between folders. `mv` copies then. */
static int rename_for(Arena *arena, const FileCall *call)
{
    const char *from = seen(arena, call, call->path), *to = seen(arena, call, call->target);
    if (rename(from, to) == 0)
        return FILE_CALL_DONE;
    if (errno != EXDEV)
        return FILE_CALL_GO_ON;
    Command command = process_command(arena, "mv", "-fT", from, to, NULL);
    const ProcessResult result = process_run(arena, &command);
    return process_succeeded(&result) ? FILE_CALL_DONE : EXDEV;
}

static int check_use(Gate *gate, const FileCall *call)
{
    const char *sought = gate->sought ? g_hash_table_lookup(gate->sought, call->path) : NULL;
    if (sought)
        g_hash_table_add(gate->opened, (void *)sought);
    /* A program of the user's own may bear any name. */
    const bool is_own = path_inside(gate->home, call->path) && call->given[0] != '/';
    if (call->kind != FILE_CALL_RUN || !launcher_escapes(call->given) || is_own || sought)
        return FILE_CALL_GO_ON;
    gate->launcher = arena_strdup(gate->arena, call->given);
    return EACCES;
}

int gate_decide(Arena *arena, void *context, const FileCall *call)
{
    Gate *gate = context;
    gate->has_watched = true;
    if (call->kind == FILE_CALL_READ || call->kind == FILE_CALL_RUN)
        return check_use(gate, call);
    if (is_device(arena, call))
        return FILE_CALL_GO_ON;
    int error = check_path(arena, gate, call, call->path);
    if (error || call->kind != FILE_CALL_RENAME)
        return error;
    error = check_path(arena, gate, call, call->target);
    return error || !call->is_plain ? error : rename_for(arena, call);
}
