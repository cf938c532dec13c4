/* From a system call's arguments to the files that it means. */
#include "base/file_calls.h"

#include "base/files.h"

#include <limits.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_LINKS = 40, NUMBER_OF_FCHMODAT2 = 452 };

const SystemCall file_system_calls[] = {
    {SYS_openat, FILE_CALL_READ, {1, 2}, .follows = true, .open_flags = 3},
    {SYS_execve, FILE_CALL_RUN, {0, 1}, .follows = true},
    {SYS_truncate, FILE_CALL_CHANGE, {0, 1}, .follows = true},
    {SYS_fchmod, FILE_CALL_CHANGE, {1, 0}, .follows = true},
    {SYS_fchmodat, FILE_CALL_CHANGE, {1, 2}, .follows = true},
    {NUMBER_OF_FCHMODAT2, FILE_CALL_CHANGE, {1, 2}, .follows = true, .flags = 4},
    {SYS_fchown, FILE_CALL_CHANGE, {1, 0}, .follows = true},
    {SYS_fchownat, FILE_CALL_CHANGE, {1, 2}, .follows = true, .flags = 5},
    {SYS_utimensat, FILE_CALL_CHANGE, {1, 2}, .follows = true, .flags = 4},
    {SYS_setxattr, FILE_CALL_CHANGE, {0, 1}, .follows = true},
    {SYS_lsetxattr, FILE_CALL_CHANGE, .path = {0, 1}},
    {SYS_fsetxattr, FILE_CALL_CHANGE, {1, 0}, .follows = true},
    {SYS_removexattr, FILE_CALL_CHANGE, {0, 1}, .follows = true},
    {SYS_lremovexattr, FILE_CALL_CHANGE, .path = {0, 1}},
    {SYS_fremovexattr, FILE_CALL_CHANGE, {1, 0}, .follows = true},
    {SYS_mkdirat, FILE_CALL_CREATE, .path = {1, 2}},
    {SYS_mknodat, FILE_CALL_CREATE, .path = {1, 2}},
    {SYS_symlinkat, FILE_CALL_CREATE, .path = {2, 3}},
    {SYS_linkat, FILE_CALL_CREATE, .path = {3, 4}},
    {SYS_unlinkat, FILE_CALL_REMOVE, .path = {1, 2}},
    {SYS_renameat2, FILE_CALL_RENAME, {1, 2}, {3, 4}, .flags = 5},
#ifdef SYS_renameat
    {SYS_renameat, FILE_CALL_RENAME, {1, 2}, .target = {3, 4}},
#endif
#ifdef SYS_open /* newer architectures have only the calls above */
    {SYS_open, FILE_CALL_READ, {0, 1}, .follows = true, .open_flags = 2},
    {SYS_creat, FILE_CALL_CREATE, {0, 1}, .follows = true},
    {SYS_chmod, FILE_CALL_CHANGE, {0, 1}, .follows = true},
    {SYS_chown, FILE_CALL_CHANGE, {0, 1}, .follows = true},
    {SYS_lchown, FILE_CALL_CHANGE, .path = {0, 1}},
    {SYS_utime, FILE_CALL_CHANGE, {0, 1}, .follows = true},
    {SYS_utimes, FILE_CALL_CHANGE, {0, 1}, .follows = true},
    {SYS_futimesat, FILE_CALL_CHANGE, {1, 2}, .follows = true},
    {SYS_mkdir, FILE_CALL_CREATE, .path = {0, 1}},
    {SYS_mknod, FILE_CALL_CREATE, .path = {0, 1}},
    {SYS_symlink, FILE_CALL_CREATE, .path = {0, 2}},
    {SYS_link, FILE_CALL_CREATE, .path = {0, 2}},
    {SYS_unlink, FILE_CALL_REMOVE, .path = {0, 1}},
    {SYS_rmdir, FILE_CALL_REMOVE, .path = {0, 1}},
    {SYS_rename, FILE_CALL_RENAME, {0, 1}, .target = {0, 2}},
#endif
    {0},
};

typedef struct {
    Arena *arena;
    const struct seccomp_notif *request;
    const char *root;
} Caller;

static uint64_t argument(const Caller *caller, int place)
{
    return place ? caller->request->data.args[place - 1] : 0;
}

static const char *read_link(Arena *arena, const char *path)
{
    return arena_defer(arena, g_file_read_link(path, NULL), g_free);
}

/* No address stands for no text. NULL if it cannot be read. */
static const char *read_text(const Caller *caller, uint64_t address)
{
    char *text = arena_alloc(caller->arena, PATH_MAX + 1);
    if (!address)
        return text;
    const int memory = open(arena_printf(caller->arena, "/proc/%u/mem", caller->request->pid),
                            O_RDONLY | O_CLOEXEC);
    if (memory < 0)
        return NULL;
    const ssize_t size = pread(memory, text, PATH_MAX, (off_t)address);
    close(memory);
    return size > 0 ? text : NULL;
}

/* As realpath below the caller's root, but the last part may be missing. NULL if another is, or if
 * the way leads through /proc, whose links mean something else to us. */
static const char *resolve(const Caller *caller, const char *rest, bool follows, bool *exists)
{
    Arena *arena = caller->arena;
    const char *done = "/";
    *exists = true;
    for (int links = 0; *(rest += strspn(rest, "/"));) {
        const size_t length = strcspn(rest, "/");
        const char *next = path_absolute(arena, done, arena_strndup(arena, rest, length));
        const char *seen = arena_printf(arena, "%s%s", caller->root, next);
        struct stat status;
        if (!*exists || links > MOST_LINKS || strcmp(next, "/proc") == 0)
            return NULL;
        rest += length;
        *exists = lstat(seen, &status) == 0;
        const char *target = *exists && S_ISLNK(status.st_mode) && (follows || *rest)
                                 ? read_link(arena, seen)
                                 : NULL;
        if (target) {
            links++;
            rest = arena_printf(arena, "%s%s", target, rest);
            next = target[0] == '/' ? "/" : done;
        }
        done = next;
    }
    return done;
}

static const char *find_path(const Caller *caller, PathArguments place, const char *name,
                             bool follows, bool *exists)
{
    Arena *arena = caller->arena;
    if (!name || name[0] == '/')
        return name ? resolve(caller, name, follows, exists) : NULL;
    const int folder = place.folder ? (int)argument(caller, place.folder) : AT_FDCWD;
    const unsigned pid = caller->request->pid;
    const char *start =
        read_link(arena, folder == AT_FDCWD ? arena_printf(arena, "/proc/%u/cwd", pid)
                                            : arena_printf(arena, "/proc/%u/fd/%d", pid, folder));
    if (!start || start[0] != '/')
        return NULL;
    return resolve(caller, *name ? arena_printf(arena, "%s/%s", start, name) : start, follows,
                   exists);
}

/* Settles the kind by what is there. Returns false if the call will fail, or changes nothing. */
static bool settle_kind(const SystemCall *row, uint64_t open_flags, bool exists, FileCallKind *kind)
{
    *kind = row->kind;
    if (open_flags & FILE_OPEN_WRITES) {
        *kind = exists ? FILE_CALL_CHANGE : FILE_CALL_CREATE;
        if (!exists)
            return open_flags & O_CREAT;
        return (open_flags & (FILE_OPEN_WRITES & ~O_CREAT)) &&
               !(open_flags & (O_EXCL | O_DIRECTORY));
    }
    if (row->kind == FILE_CALL_CREATE && row->follows && exists)
        *kind = FILE_CALL_CHANGE;
    return exists != (*kind == FILE_CALL_CREATE);
}

bool file_call_decode(Arena *arena, const struct seccomp_notif *request, FileCall *call)
{
    const Caller caller = {arena, request, arena_printf(arena, "/proc/%u/root", request->pid)};
    const SystemCall *row = file_system_calls;
    while (row->number != (unsigned)request->data.nr)
        row++;
    const uint64_t flags = argument(&caller, row->flags),
                   open_flags = argument(&caller, row->open_flags);
    const bool follows =
        row->follows && !(flags & AT_SYMLINK_NOFOLLOW) && !(open_flags & O_NOFOLLOW);
    bool exists = false;
    *call = (FileCall){.given = read_text(&caller, argument(&caller, row->path.name)),
                       .root = caller.root,
                       .is_plain = (unsigned)flags == 0};
    call->path = find_path(&caller, row->path, call->given, follows, &exists);
    if (!call->path || !settle_kind(row, open_flags, exists, &call->kind))
        return false;
    if (call->kind != FILE_CALL_RENAME)
        return true;
    const char *target = read_text(&caller, argument(&caller, row->target.name));
    call->target = find_path(&caller, row->target, target, false, &exists);
    return call->target != NULL;
}
