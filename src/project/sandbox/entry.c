/* The entries of a layer. */
#include "project/sandbox/entry.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { COPY_CHUNK = 1 << 30 };

static const char opaque_mark[] = "user.overlay.opaque";

Entries entries_new(Arena *arena)
{
    return (Entries){.by_path = arena_string_table(arena)};
}

void entries_add(Arena *arena, Entries *entries, Entry entry)
{
    Entry *kept = g_hash_table_lookup(entries->by_path, entry.path);
    if (!kept) {
        kept = ARENA_NEW(arena, Entry);
        VECTOR_PUSH(arena, &entries->all, kept);
        g_hash_table_insert(entries->by_path, (void *)entry.path, kept);
    }
    *kept = entry;
}

const Entry *entries_find(const Entries *entries, const char *path)
{
    return g_hash_table_lookup(entries->by_path, path);
}

bool entry_read(Arena *arena, const char *root, const char *path, Entry *entry)
{
    struct stat status;
    const char *full = arena_printf(arena, "%s%s", root, path);
    if (lstat(full, &status) != 0)
        return false;
    *entry = (Entry){.path = path,
                     .origin = full,
                     .mode = status.st_mode,
                     .size = status.st_size,
                     .modified = status.st_mtim,
                     .user = status.st_uid,
                     .group = status.st_gid};
    if (S_ISLNK(status.st_mode))
        entry->origin = arena_defer(arena, g_file_read_link(full, NULL), g_free);
    char mark = 0;
    if (*root && S_ISDIR(status.st_mode))
        entry->is_opaque = lgetxattr(full, opaque_mark, &mark, 1) == 1 && mark == 'y';
    return entry->origin != NULL;
}

bool entry_equals(const Entry *entry, const Entry *other)
{
    if (!other || (entry->mode & S_IFMT) != (other->mode & S_IFMT))
        return false;
    if (S_ISLNK(entry->mode))
        return strcmp(entry->origin, other->origin) == 0;
    if (!S_ISREG(entry->mode))
        return entry->is_opaque == other->is_opaque;
    return (entry->mode | S_IWUSR) == (other->mode | S_IWUSR) && entry->size == other->size &&
           entry->modified.tv_sec == other->modified.tv_sec &&
           entry->modified.tv_nsec == other->modified.tv_nsec;
}

/* Returns false with errno set. A source that has vanished, as temporary files do, is no fault. One
 * that is being written, as logs are, keeps its recorded size, lest it pass for a result of the
 * program. */
static bool copy_file(const Entry *entry, const char *to)
{
    const int source = entry->origin ? open(entry->origin, O_RDONLY | O_CLOEXEC) : -1;
    if (entry->origin && source < 0)
        return errno == ENOENT;
    const int copy = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    ssize_t sent = copy < 0 ? -1 : source >= 0;
    while (sent > 0)
        sent = sendfile(copy, source, NULL, COPY_CHUNK);
    const bool is_copied =
        sent == 0 && ftruncate(copy, entry->size) == 0 &&
        fchmod(copy, (entry->mode & ALLPERMS) | S_IWUSR) == 0 &&
        futimens(copy, (struct timespec[]){entry->modified, entry->modified}) == 0;
    const int error = errno;
    if (source >= 0)
        close(source);
    if (copy >= 0)
        close(copy);
    errno = error;
    return is_copied;
}

static bool make_folder(const Entry *entry, const char *place)
{
    return mkdir(place, S_IRWXU) == 0 && chmod(place, (entry->mode & ALLPERMS) | S_IRWXU) == 0 &&
           (!entry->is_opaque || lsetxattr(place, opaque_mark, "y", 1, 0) == 0);
}

const char *entry_create(Arena *arena, const Entry *entry, const char *place)
{
    bool is_made;
    if (S_ISDIR(entry->mode))
        is_made = make_folder(entry, place);
    else if (S_ISLNK(entry->mode))
        is_made = symlink(entry->origin, place) == 0;
    else if (S_ISREG(entry->mode))
        is_made = copy_file(entry, place);
    else
        is_made = mknod(place, entry->mode, 0) == 0;
    if (is_made)
        return NULL;
    return arena_printf(arena, "cannot keep %s in scratch space: %s; TMPDIR chooses where that is",
                        entry->path, disk_explain(arena, place, errno));
}

Entries entries_scan(Arena *arena, const char *root, const char *folder, EntryFilter *filter,
                     void *context)
{
    Entries found = entries_new(arena);
    for (int i = -1; i < found.all.count; i++) {
        if (i >= 0 && !S_ISDIR(found.all.items[i]->mode))
            continue;
        const char *path = i < 0 ? folder : found.all.items[i]->path;
        const StringList names = folder_list(arena, arena_printf(arena, "%s%s", root, path));
        for (int j = 0; j < names.count; j++) {
            Entry entry;
            if (entry_read(arena, root, path_join(arena, path, names.items[j]), &entry) &&
                filter(arena, &entry, context))
                entries_add(arena, &found, entry);
        }
    }
    return found;
}
