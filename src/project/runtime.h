/* Whet's own code that runs on the user's machine, in or beside the user's program. */
#ifndef WHET_PROJECT_RUNTIME_H
#define WHET_PROJECT_RUNTIME_H

#include "base/arena.h"
#include "base/embedded.h"

/* What each source file becomes. NAME.c gives NAME.c.o, NAME.c.so or NAME.c.run. */
typedef enum { RUNTIME_OBJECT, RUNTIME_LIBRARY, RUNTIME_PROGRAM } RuntimeKind;

enum { RUNTIME_MAX_FLAGS = 8 };

typedef struct {
    const EmbeddedFile *files; /* sources and headers */
    size_t count;
    RuntimeKind kind;
    const char *flags[RUNTIME_MAX_FLAGS]; /* after -O1 and those that the kind needs */
} Runtime;

/* Writes the files into a folder. Returns a problem. */
const char *runtime_write(Arena *arena, const EmbeddedFile *files, size_t count,
                          const char *folder);

/* Writes the files into a folder and compiles the sources there, side by side. Appends the paths of
 * the results to `built`, which may be NULL. Returns a problem. */
const char *runtime_build(Arena *arena, const Runtime *runtime, const char *folder,
                          StringList *built);

#endif
