/* Where there is only a copy of the user's folder: pointing absolute paths at it. */
#ifndef WHET_PROJECT_SANDBOX_RELOCATE_H
#define WHET_PROJECT_SANDBOX_RELOCATE_H

#include "base/arena.h"

typedef struct {
    const char *home;  /* the user's folder */
    const char *alias; /* the same, by the links that the user's shell went through */
    const char
        *copy; /* a path of the copy that has no spaces, which build files escape variously */
} Relocation;

/* Returns whether there were any such paths. */
bool relocate_text(const Relocation *relocation, GString *text);

/* A configured build folder names the user's tree by absolute paths, and would build there. Mends
 * these files of the copy, keeping their dates. Returns a problem or NULL. */
const char *relocate_build_files(Arena *arena, Relocation *relocation, const StringList *files);

#endif
