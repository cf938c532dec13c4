/* The difference between two versions of a file, as a patch and as rows to show side by side. */
#ifndef WHET_REPORT_DIFF_H
#define WHET_REPORT_DIFF_H

#include "base/arena.h"

/* Appends a unified diff that `git apply` and `patch -p1` take, using files in the folder
 * `scratch`. A new file has NULL for `before`. Returns a problem or NULL. */
const char *diff_append(Arena *arena, const char *scratch, const char *path, const char *before,
                        const char *after, GString *patch);

typedef struct {
    int number; /* 0 where this side has no line */
    const char *text;
} DiffLine;

typedef struct {
    DiffLine before, after; /* neither has a line between two hunks */
    bool is_changed;
} DiffRow;

typedef VECTOR(DiffRow) DiffRows;

/* Of one file's unified diff. */
DiffRows diff_rows(Arena *arena, const char *patch);

#endif
