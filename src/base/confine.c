/* Mount namespaces and Landlock. All of this runs between fork and exec. */
#include "base/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/landlock.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Rights that Landlock gained in its second and third versions, which older headers lack. */
enum { LANDLOCK_REFER = 1 << 13, LANDLOCK_TRUNCATE = 1 << 14 };

static bool write_text(const char *path, const char *text)
{
    const int file = open(path, O_WRONLY | O_CLOEXEC);
    const bool is_written = file >= 0 && write(file, text, strlen(text)) >= 0;
    if (file >= 0)
        close(file);
    return is_written;
}

static bool enter_namespace(const Confinement *confinement)
{
    char users[64], groups[64];
    snprintf(users, sizeof users, "%u %u 1", geteuid(), geteuid());
    snprintf(groups, sizeof groups, "%u %u 1", getegid(), getegid());
    if (confinement->needs_user_namespace &&
        !(unshare(CLONE_NEWUSER) == 0 && write_text("/proc/self/setgroups", "deny") &&
          write_text("/proc/self/uid_map", users) && write_text("/proc/self/gid_map", groups)))
        return false;
    return unshare(CLONE_NEWNS) == 0 && mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0;
}

static bool set_read_only(const char *path, bool is_read_only)
{
    struct {
        uint64_t set, cleared, propagation, user_namespace;
    } attributes = {is_read_only ? MS_RDONLY : 0, is_read_only ? 0 : MS_RDONLY, 0, 0};
    return syscall(SYS_mount_setattr, AT_FDCWD, path, is_read_only ? AT_RECURSIVE : 0, &attributes,
                   sizeof attributes) == 0;
}

static bool bind_tree(const char *source, const char *target)
{
    return mount(source, target, NULL, MS_BIND | MS_REC, NULL) == 0;
}

/* A source that has gone, or that we may not look at, is left out. */
static bool bind_read_only(const Mount *wanted)
{
    return !bind_tree(wanted->source, wanted->target) || set_read_only(wanted->target, true);
}

/* The folders are named by descriptors, as a comma or a colon in a path would split the options.
 * `volatile` spares a sync of the whole disk after each run, and leaves a mark that bars the next
 * mount. */
static bool mount_overlay(const Mount *wanted)
{
    const int folders[] = {open(wanted->source, O_PATH), open(wanted->upper, O_PATH),
                           open(wanted->work, O_PATH)};
    if (folders[2] >= 0) {
        unlinkat(folders[2], "work/incompat/volatile/dirty", 0);
        unlinkat(folders[2], "work/incompat/volatile", AT_REMOVEDIR);
        unlinkat(folders[2], "work/incompat", AT_REMOVEDIR);
    }
    char options[192];
    snprintf(options, sizeof options,
             "lowerdir=/proc/self/fd/%d,upperdir=/proc/self/fd/%d,workdir=/proc/self/fd/%d,"
             "userxattr,index=off,volatile",
             folders[0], folders[1], folders[2]);
    const bool is_mounted = mount("whet", wanted->target, "overlay", MS_SILENT, options) == 0;
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        if (folders[i] >= 0)
            close(folders[i]);
    return is_mounted;
}

static bool is_stand_in(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 0 &&
           status.st_mtime == 0;
}

static bool add_mount(const Mount *wanted)
{
    switch (wanted->kind) {
    case MOUNT_OVERLAY:
        return mount_overlay(wanted) || bind_read_only(wanted);
    case MOUNT_READ_ONLY:
        return bind_read_only(wanted);
    case MOUNT_WRITABLE:
        return bind_tree(wanted->source, wanted->target) || errno == ENOENT;
    case MOUNT_STAND_IN:
        return !is_stand_in(wanted->target) || bind_read_only(wanted);
    }
    return false;
}

/* The new root is unbindable meanwhile, or a mount of the folder that holds it would repeat it. */
static bool change_root(const Mounts *mounts)
{
    const char *root = mounts->items[0].target;
    if (!add_mount(&mounts->items[0]) || mount(NULL, root, NULL, MS_UNBINDABLE, NULL) != 0)
        return false;
    for (int i = 1; i < mounts->count; i++)
        if (!add_mount(&mounts->items[i]))
            return false;
    return mount(NULL, root, NULL, MS_PRIVATE, NULL) == 0 && chdir(root) == 0 &&
           syscall(SYS_pivot_root, ".", ".") == 0 && umount2(".", MNT_DETACH) == 0;
}

static bool make_read_only(const StringList *writable)
{
    if (!set_read_only("/", true))
        return false;
    for (int i = 0; i < writable->count; i++)
        if (!bind_tree(writable->items[i], writable->items[i]) ||
            !set_read_only(writable->items[i], false))
            return false;
    return true;
}

/* The current folder is entered again by its name, to get into the new mounts. */
static bool confine_by_mounts(const Confinement *confinement)
{
    char folder[PATH_MAX];
    return getcwd(folder, sizeof folder) && enter_namespace(confinement) &&
           (confinement->kind == CONFINE_NEW_ROOT ? change_root(&confinement->mounts)
                                                  : make_read_only(&confinement->writable)) &&
           (chdir(folder) == 0 || chdir("/") == 0);
}

static void allow(int rules, const char *path, uint64_t rights)
{
    struct landlock_path_beneath_attr rule = {rights, open(path, O_PATH)};
    if (rule.parent_fd < 0)
        return;
    syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(rule.parent_fd);
}

static bool confine_by_landlock(const StringList *writable)
{
    const long version =
        syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    const uint64_t writing = LANDLOCK_ACCESS_FS_WRITE_FILE | (version >= 3 ? LANDLOCK_TRUNCATE : 0);
    const struct landlock_ruleset_attr guarded = {
        .handled_access_fs = writing | (version >= 2 ? LANDLOCK_REFER : 0) |
                             LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE |
                             LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_DIR |
                             LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SOCK |
                             LANDLOCK_ACCESS_FS_MAKE_FIFO | LANDLOCK_ACCESS_FS_MAKE_BLOCK |
                             LANDLOCK_ACCESS_FS_MAKE_SYM};
    const int rules = (int)syscall(SYS_landlock_create_ruleset, &guarded, sizeof guarded, 0);
    if (rules < 0)
        return false;
    allow(rules, "/dev", writing);
    allow(rules, "/proc", writing);
    for (int i = 0; i < writable->count; i++)
        allow(rules, writable->items[i], guarded.handled_access_fs);
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           syscall(SYS_landlock_restrict_self, rules, 0) == 0;
}

/* Mounts protect without the watch. Landlock does not: it lets modes and dates be changed. */
int confine_enter(const Confinement *confinement, const FileWatch *watch)
{
    const bool by_landlock = confinement->kind == CONFINE_LANDLOCK;
    if (by_landlock ? !confine_by_landlock(&confinement->writable)
                    : !confine_by_mounts(confinement))
        return errno;
    const int error = watch ? file_watch_enter(watch) : 0;
    return by_landlock ? error : 0;
}
