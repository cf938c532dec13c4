/* Path profiles of a program: instrumenting it, running it, and keeping the counts in files.
 * Functions that return a string return a problem, or NULL. */
#ifndef WHET_PROFILE_PATHS_PATHS_H
#define WHET_PROFILE_PATHS_PATHS_H

#include "profile/paths/forest.h"
#include "profile/paths/numbering.h"
#include "project/project.h"

typedef struct {
    int k;
    StringList routines; /* names or patterns; none means all */
    StringList skipped;  /* likewise */
    StringList files;    /* the only ones to read, as ProjectFile's paths; none means all */
    bool only_hot;
    bool is_quick;   /* a run is not compared with the original's, and a merge may lack routines */
    double seconds;  /* a quick profile stops the run after this long; 0: the project's own limit */
    bool uses_slabs; /* instead of the automaton */
    int64_t memory;  /* bytes */
} PathOptions;

/* A routine, or a part of one that threads run. */
typedef struct {
    const char *name, *file;
    const char *qualified_name; /* with its class and namespace */
    int line;
    const char *skipped; /* why it has no counts; else NULL */
    const Source *source;
    const Numbering *numbering;
    IntList unsplit; /* lines with branches that its paths do not tell apart, in order */
    Forest *forest;
    int64_t lost; /* paths that were not counted, because memory had reached its cap */
} PathRoutine;

typedef struct {
    PathOptions options;
    VECTOR(PathRoutine) routines;
    Version instrumented;
    int runs;
} PathProfile;

/* Reads the program's sources and headers, and makes a profile without counts. */
const char *paths_instrument(Arena *arena, Project *project, PathProfile *profile, Diag *diag);

/* Adds the counts of one run. Warns if that does not print what the original does. */
const char *paths_run(Arena *arena, Project *project, PathProfile *profile, Diag *diag);

/* Writes the runtime's files into a folder. */
const char *paths_write_runtime(Arena *arena, const char *folder);

/* Adds the counts that the runtime has left in a folder. */
const char *paths_collect(Arena *arena, PathProfile *profile, const char *folder);

const char *paths_save(Arena *arena, const PathProfile *profile, const char *path);

/* The k of a saved profile; 1 if it has none, which paths_merge then reports. */
int paths_saved_k(const char *path);

/* Adds the counts of a saved profile, which must be of the same source and at least the same k. */
const char *paths_merge(Arena *arena, PathProfile *profile, const char *path);

#endif
