/* Making tuned code again, by the steps that a patched file records. */
#ifndef WHET_JOB_REFRESH_H
#define WHET_JOB_REFRESH_H

#include "patch/digest.h"
#include "patch/revert.h"
#include "project/project.h"
#include "rewrite/pass.h"

typedef struct {
    const char *path, *shown; /* absolute, and as the user gave it */
    const PatchMarks *marks;
    Reverted plain;
    const char *text;      /* the result */
    const char **outcomes; /* for each hunk, a phrase */
} RefreshFile;

typedef VECTOR(RefreshFile) RefreshFiles;

/* Why the file must stay as it is, or NULL. */
const char *refresh_obstacle(Arena *arena, Library *library, const RefreshFile *file,
                             bool is_forced);

/* Fills in the results, once the program gives the same output with them as with the plain code.
 * A region that its steps no longer suit stays plain. Returns a problem. */
const char *refresh_run(Arena *arena, Project *project, const PassContext *context,
                        RefreshFiles *files, NewSources *added, Diag *diag);

#endif
