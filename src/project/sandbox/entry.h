/* One file, link or folder of a layer: reading it, comparing it and making it again. */
#ifndef WHET_PROJECT_SANDBOX_ENTRY_H
#define WHET_PROJECT_SANDBOX_ENTRY_H

#include "base/arena.h"

#include <sys/stat.h>

typedef struct {
    const char *path;
    const char *origin; /* where a file's bytes are kept, NULL if it has none; or a link's target */
    mode_t mode;        /* 0: there is none; a character device is an overlay's whiteout */
    off_t size;
    struct timespec modified;
    uid_t user;
    gid_t group;
    bool is_opaque;   /* a folder that hides the real one */
    bool is_stand_in; /* a link to the real thing, or an empty file in its place */
} Entry;

/* Entries by path, in an order in which a folder comes before what is in it. */
typedef struct {
    VECTOR(Entry *) all;
    GHashTable *by_path;
} Entries;

Entries entries_new(Arena *arena);

/* Takes the place of an entry with the same path. */
void entries_add(Arena *arena, Entries *entries, Entry entry);
const Entry *entries_find(const Entries *entries, const char *path);

/* Reads what is at `path` below `root`, which may be "". Returns false if there is nothing. */
bool entry_read(Arena *arena, const char *root, const char *path, Entry *entry);

/* A file counts as the same while its size, mode and date are, as for make and rsync. `other` may
 * be NULL. */
bool entry_equals(const Entry *entry, const Entry *other);

/* Makes it at `place`, where there must be nothing. Returns a problem or NULL. */
const char *entry_create(Arena *arena, const Entry *entry, const char *place);

/* May change the entry, or return false to leave it out, with all below it. */
typedef bool EntryFilter(Arena *arena, Entry *entry, void *context);

/* What lies below `folder` in `root`, breadth first. It follows no link. */
Entries entries_scan(Arena *arena, const char *root, const char *folder, EntryFilter *filter,
                     void *context);

#endif
