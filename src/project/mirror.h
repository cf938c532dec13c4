/* A private copy of the user's folder, at one fixed path, in which builds and runs take place. Its
 * contents can be saved and brought back, so that versions take turns there. */
#ifndef WHET_PROJECT_MIRROR_H
#define WHET_PROJECT_MIRROR_H

#include "base/arena.h"

#include <time.h>

typedef struct {
    const char *home;  /* the user's folder */
    const char *alias; /* the same, by the links that the user's shell went through */
    const char *path;  /* the copy; its last parts are those of home, but for spaces */
} Mirror;

/* What is past these limits is linked to instead of copied. */
typedef struct {
    int entries;
    int64_t bytes, file_bytes;
    StringList skipped; /* absolute paths that are left out altogether */
} MirrorLimits;

typedef struct MirrorState MirrorState;

/* The state that mirrors the user's folder. It copies nothing yet. */
const MirrorState *mirror_survey(Arena *arena, const Mirror *mirror, const MirrorLimits *limits);

/* Makes the copy match a state. Returns a problem or NULL. */
const char *mirror_restore(Arena *arena, const Mirror *mirror, const MirrorState *state);

/* The state as it is now; files that are not as in `before` are kept in the folder `store`. Returns
 * NULL with a problem. */
const MirrorState *mirror_save(Arena *arena, const Mirror *mirror, const MirrorState *before,
                               const char *store, const char **problem);

/* Relative paths, in a fixed order: of the files that are not as in a state, and of all files in a
 * state. */
StringList mirror_changes(Arena *arena, const Mirror *mirror, const MirrorState *state);
StringList mirror_files(Arena *arena, const MirrorState *state);

/* The files that were written since a time and lie outside the copy, behind the state's links.
 * `skipped` is an absolute path that is not searched. */
StringList mirror_written_behind_links(Arena *arena, const Mirror *mirror, const MirrorState *state,
                                       const char *skipped, struct timespec since);

/* Whether the file, or what it links to, holds something written at that time or later. */
bool mirror_is_written_since(const char *path, struct timespec since);

/* Whether the state has a link where the user has a file or folder that was past the limits. */
bool mirror_is_partial(const MirrorState *state);

/* Points absolute paths into the user's folder at the copy. Returns whether there were any. */
bool mirror_relocate(const Mirror *mirror, GString *text);

/* Links what lies beside the user's folder and its parents, so that ../data can be read. */
void mirror_link_surroundings(Arena *arena, const Mirror *mirror);

/* Links each entry of the folder `from` in the folder `to`, unless that has one of its name. */
void mirror_link_entries(Arena *arena, const char *from, const char *to);

#endif
