/* Atomic file replacement. A draft is a temporary file beside its destination, and is renamed to
 * that once it is complete. Functions return a problem, or NULL. */
#ifndef WHET_BASE_DRAFT_H
#define WHET_BASE_DRAFT_H

#include "base/arena.h"

typedef struct {
    Arena *arena;
    const char *target;
    const char *path; /* NULL unless the draft exists */
    int file;
} Draft;

/* Makes folders as needed. After a problem there is nothing to drop. */
const char *draft_open(Arena *arena, const char *target, Draft *draft);

/* Opens, writes and closes a draft. A durable one is on the disk when this returns. */
const char *draft_write(Arena *arena, const char *target, const char *bytes, size_t size,
                        bool is_durable, Draft *draft);

/* These two drop the draft if they fail. NFS and quotas may refuse data as late as that. */
const char *draft_close(Draft *draft, bool is_durable);
const char *draft_commit(Draft *draft);

/* Does nothing to a draft that has been committed or dropped. */
void draft_drop(Draft *draft);

/* Drops the draft, and returns the message for the errno. */
const char *draft_fail(Draft *draft, int error);

/* Writes all the bytes at the file's position. Returns 0 or an errno. */
int descriptor_write(int file, const char *bytes, size_t size);

#endif
