/* Taking whet's changes out of a patched file's text. */
#ifndef WHET_PATCH_REVERT_H
#define WHET_PATCH_REVERT_H

#include "patch/marks.h"

typedef struct {
    const Source *source;
    Span *plain; /* for each hunk, the lines there that take its place; nowhere if it stays */
} Reverted;

/* Whether the code that whet wrote for the hunk is no longer what it wrote, layout and comments
 * aside. */
bool revert_is_edited(Arena *arena, const PatchMarks *marks, const Hunk *hunk);

/* Whether that edited code is all that the routine has of the region, so that putting back the
 * plain code would lose the edit. */
bool revert_would_lose(Arena *arena, const PatchMarks *marks, const Hunk *hunk);

/* Reverts the hunks that are `chosen`, which has a flag for each or is NULL for all. Unless it is
 * `forced`, one whose edit would be lost only loses its comments. The marks must not be damaged. */
Reverted revert_hunks(Arena *arena, const PatchMarks *marks, const bool *chosen, bool is_forced);

/* Why the file must not become `plain`, which revert_hunks made of it; or NULL. */
const char *revert_obstacle(Arena *arena, const PatchMarks *marks, const bool *chosen,
                            const Source *plain, bool is_forced);

/* A file's text with all hunks reverted; itself if it has none, or if its marks are damaged. */
const Source *revert_all(Arena *arena, const Source *source);

#endif
