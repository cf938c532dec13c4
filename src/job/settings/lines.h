/* How the user adds flags to their own build. */
#ifndef WHET_JOB_SETTINGS_LINES_H
#define WHET_JOB_SETTINGS_LINES_H

#include "job/settings/findings.h"

/* What gives every compile and link these flags, after its own. Never empty. */
BuildEdits lines_for_flags(Arena *arena, Project *project, const Version *version,
                           const StringList *flags);

/* The one command that builds a program that is given as files; NULL if it has several compilers.
 */
const char *lines_command(Arena *arena, const Project *project, const Version *version,
                          const StringList *flags);

#endif
