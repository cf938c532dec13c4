/* The C files that a rewritten MATLAB file needs beside it, and how they are built. */
#ifndef WHET_MATLAB_COMPILE_SOURCES_H
#define WHET_MATLAB_COMPILE_SOURCES_H

#include "base/process.h"
#include "il/unit.h"

/* The runtime's source, which each MEX function is built with. */
#define SOURCES_RUNTIME "whet_mex.c"
#define SOURCES_HEADER "whet_mex.h"

typedef struct {
    const char *path, *text;
    bool is_function; /* else it is the runtime's */
} NewSource;

typedef VECTOR(NewSource) NewSources;

/* Appends those that the list lacks, for a unit whose file is at `path`. There are none for a unit
 * of another language. */
void sources_add(Arena *arena, const Unit *unit, const char *path, NewSources *sources);

/* Writes it among the user's files, where it replaces nothing that differs. Returns a problem. */
const char *sources_write(Arena *arena, const NewSource *source);

/* The compiler and the flags that keep the engine's bits. */
Command sources_compiler(Arena *arena);

/* The MEX file that is built from a function's source. */
const char *sources_product(Arena *arena, const char *function);

/* What builds a function from its source and the runtime, which may be an object file. */
Command sources_command(Arena *arena, const char *function, const char *runtime);

/* That as a shell command for each function. */
StringList sources_commands(Arena *arena, const NewSources *sources);

#endif
