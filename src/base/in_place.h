/* Changing the user's own files. */
#ifndef WHET_BASE_IN_PLACE_H
#define WHET_BASE_IN_PLACE_H

#include "base/arena.h"

typedef struct {
    const char *path;
    const char *before, *after;
} FileEdit;

/* Changes all the files or none: none if one is read-only or no longer holds `before`. Each stays
 * the same file, with its links, owner, mode and extended attributes. Returns a problem. */
const char *in_place_edit(Arena *arena, const FileEdit *edits, int count);

#endif
