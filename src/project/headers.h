/* The headers that a program's C and C++ sources include, and reading one as a source sees it. */
#ifndef WHET_PROJECT_HEADERS_H
#define WHET_PROJECT_HEADERS_H

#include "project/project.h"

/* The words of the compiler's make rule for a source: its target, and each file that is read but
 * for system headers, absolute or from options.directory. None unless it is compiled C or C++. */
StringList headers_of(Arena *arena, const ProjectFile *source);

/* Reads a header as that one of its includers sees it for which it defines the most routines, since
 * a library in one header defines them in one place only. Sets `includer`, which may be NULL, to
 * that file's full path. Returns NULL if it cannot be read. */
Unit *headers_read(Arena *arena, const char *path, const ProjectFiles *includers, bool is_literal,
                   const char **includer, Diag *diag);

#endif
