/* Finding the files that a program needs in order to be built and run elsewhere. */
#ifndef WHET_TUNE_BUNDLE_GATHER_H
#define WHET_TUNE_BUNDLE_GATHER_H

#include "project/project.h"

/* Paths below the current folder. With a build command that is all of it but version control and
 * whet's own files; else the sources, the headers and modules that they use, and the files that the
 * run names. `extra` are more files and folders. Returns a problem. */
const char *gather_files(Arena *arena, const Project *project, const StringList *extra,
                         StringList *files);

#endif
