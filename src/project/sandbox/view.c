/* Plans the mounts. Without privileges an overlay cannot lie on a folder that has a mount point
 * anywhere below it. So each such folder is rebuilt in the layer, entry by entry, and each of the
 * largest folders that are free of mount points gets an overlay of its own. */
#include "project/sandbox/view.h"

#include "base/files.h"

#include <mntent.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* In a rebuilt folder with more entries than this, such as a cluster's /home, only those that we
 * may write to get an overlay, which takes a hundred times as long to mount as a read-only view. */
enum { CROWD = 100 };

static const char *const kernel_folders[] = {"/proc", "/sys", "/dev"};
static const char shared_memory[] = "/dev/shm";

typedef struct {
    Arena *arena;
    Layer *layer;
    const ViewOrder *order;
    Mounts *mounts;
    GHashTable *rebuilt;   /* the folders above mount points */
    GHashTable *points;    /* mount points, but for autofs */
    GHashTable *automatic; /* autofs's folders, in which a look may mount something */
    GHashTable *read_only;
    const char *problem;
} Planner;

static void read_mount_table(Planner *planner)
{
    Arena *arena = planner->arena;
    FILE *table = setmntent("/proc/self/mounts", "re");
    if (!table)
        return;
    struct mntent row;
    char text[1 << 14];
    while (getmntent_r(table, &row, text, sizeof text)) {
        const char *path = arena_strdup(arena, row.mnt_dir);
        const bool is_automatic = strcmp(row.mnt_type, "autofs") == 0;
        g_hash_table_add(is_automatic ? planner->automatic : planner->points, (void *)path);
        if (hasmntopt(&row, "ro"))
            g_hash_table_add(planner->read_only, (void *)path);
        else
            g_hash_table_remove(planner->read_only, path);
        while (path[0] == '/' &&
               g_hash_table_add(planner->rebuilt, (void *)(path = path_folder(arena, path))))
            continue;
    }
    endmntent(table);
}

static void add_mount(Planner *planner, MountKind kind, const char *source, const char *path)
{
    Arena *arena = planner->arena;
    const char *folder = planner->order->folder;
    Mount mount = {kind, source, .target = arena_printf(arena, "%s/root%s", folder, path)};
    if (kind == MOUNT_OVERLAY) {
        mount.upper = layer_path(arena, planner->layer, path);
        mount.work = arena_printf(arena, "%s/%d", folder, planner->mounts->count);
        if (!planner->problem)
            planner->problem = folder_make(arena, mount.work);
    }
    VECTOR_PUSH(arena, planner->mounts, mount);
}

bool view_is_kernel_folder(const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kernel_folders); i++)
        if (strcmp(kernel_folders[i], path) == 0)
            return true;
    return false;
}

static bool is_shared(const Planner *planner, const char *path)
{
    for (int i = 0; i < planner->order->shared.count; i++)
        if (strcmp(planner->order->shared.items[i], path) == 0)
            return true;
    return view_is_kernel_folder(path);
}

static bool is_unmounted(const Planner *planner, const char *folder, const char *path)
{
    if (g_hash_table_contains(planner->points, path) ||
        g_hash_table_contains(planner->rebuilt, path))
        return false;
    return g_hash_table_contains(planner->automatic, path) ||
           (g_hash_table_contains(planner->automatic, folder) &&
            !g_hash_table_contains(planner->points, folder));
}

static void rebuild(Planner *planner, const char *folder);

static void plan_folder(Planner *planner, const char *path, bool is_in_crowd)
{
    layer_adopt(planner->layer, path);
    if (g_hash_table_contains(planner->rebuilt, path)) {
        rebuild(planner, path);
        return;
    }
    const bool can_be_written = !g_hash_table_contains(planner->read_only, path) &&
                                access(path, is_in_crowd ? W_OK : X_OK) == 0;
    add_mount(planner,
              can_be_written || path_inside(path, planner->order->home) ? MOUNT_OVERLAY
                                                                        : MOUNT_READ_ONLY,
              path, path);
}

static void plan_entry(Planner *planner, const char *path, bool is_in_crowd)
{
    struct stat status;
    if (is_shared(planner, path)) {
        layer_add_blank(planner->layer, path, BLANK_FOLDER);
    } else if (g_strcmp0(path, planner->order->hidden) == 0 || lstat(path, &status) != 0) {
        return;
    } else if (S_ISDIR(status.st_mode)) {
        plan_folder(planner, path, is_in_crowd);
    } else if (S_ISLNK(status.st_mode)) {
        layer_adopt(planner->layer, path);
    } else {
        layer_add_blank(planner->layer, path, BLANK_FILE);
        add_mount(planner, MOUNT_STAND_IN, path, path);
    }
}

/* A folder that we may not list still shows the ways to its mount points, and to home. */
static StringList ways_through(const Planner *planner, const char *folder)
{
    Arena *arena = planner->arena;
    g_autoptr(GList) ends = g_hash_table_get_keys(planner->points);
    ends = g_list_prepend(ends, (void *)planner->order->home);
    GHashTable *seen = arena_string_table(arena);
    StringList names = {0};
    for (const GList *end = ends; end; end = end->next) {
        const char *rest = path_inside(folder, end->data);
        const char *name = rest ? arena_strndup(arena, rest, strcspn(rest, "/")) : ".";
        if (strcmp(name, ".") != 0 && g_hash_table_add(seen, (void *)name))
            VECTOR_PUSH(arena, &names, name);
    }
    return names;
}

static void rebuild(Planner *planner, const char *folder)
{
    const StringList names = access(folder, R_OK) == 0 ? folder_list(planner->arena, folder)
                                                       : ways_through(planner, folder);
    for (int i = 0; i < names.count; i++) {
        const char *path = path_join(planner->arena, folder, names.items[i]);
        if (!is_unmounted(planner, folder, path))
            plan_entry(planner, path, names.count > CROWD);
    }
}

/* Through an overlay no socket answers, and the C library finds users and hosts by sockets. */
static void show_sockets(Planner *planner)
{
    Arena *arena = planner->arena;
    const char *table = file_read(arena, "/proc/net/unix", NULL);
    GHashTable *seen = arena_string_table(arena);
    for (const char *at = table; at && (at = strstr(at, " /")); at++) {
        const char *path = path_real(arena, arena_strndup(arena, at + 1, strcspn(at + 1, "\n")));
        struct stat status;
        if (path && stat(path, &status) == 0 && S_ISSOCK(status.st_mode) &&
            g_hash_table_add(seen, (void *)path))
            add_mount(planner, MOUNT_READ_ONLY, path, path);
    }
}

const char *view_plan(Arena *arena, Layer *layer, const ViewOrder *order, Mounts *mounts)
{
    Planner planner = {arena,
                       layer,
                       order,
                       mounts,
                       arena_string_table(arena),
                       arena_string_table(arena),
                       arena_string_table(arena),
                       arena_string_table(arena),
                       folder_make(arena, path_join(arena, order->folder, "root"))};
    read_mount_table(&planner);
    add_mount(&planner, MOUNT_WRITABLE, layer_path(arena, layer, ""), "");
    rebuild(&planner, "/");
    for (size_t i = 0; i < G_N_ELEMENTS(kernel_folders); i++)
        add_mount(&planner, MOUNT_WRITABLE, kernel_folders[i], kernel_folders[i]);
    /* People keep files there too. */
    if (g_strcmp0(path_real(arena, shared_memory), shared_memory) == 0) {
        add_mount(&planner, MOUNT_WRITABLE, layer_path(arena, layer, shared_memory), shared_memory);
        plan_folder(&planner, shared_memory, false);
    }
    show_sockets(&planner);
    for (int i = 0; i < order->shared.count; i++)
        add_mount(&planner, MOUNT_WRITABLE, order->shared.items[i], order->shared.items[i]);
    if (order->hidden && !g_hash_table_contains(planner.rebuilt, path_folder(arena, order->hidden)))
        layer_add_blank(layer, order->hidden, BLANK_WHITEOUT);
    return planner.problem;
}
