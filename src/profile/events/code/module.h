/* A program or a library on disk: its code and the names of its functions. */
#ifndef WHET_PROFILE_EVENTS_CODE_MODULE_H
#define WHET_PROFILE_EVENTS_CODE_MODULE_H

#include "base/arena.h"

#include <stdint.h>

typedef struct Module Module;

/* NULL unless the path is that of a regular file. */
Module *module_open(Arena *arena, const char *path);

/* Returns how many bytes were read. */
size_t module_read(const Module *module, uint64_t offset, uint8_t *bytes, size_t size);

/* The function at an offset in the file, demangled and without parameters, or NULL. Free it with
 * g_free. */
char *module_function(const Module *module, uint64_t offset);

#endif
