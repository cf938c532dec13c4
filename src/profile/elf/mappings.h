/* Which parts of which files a process has in its memory. */
#ifndef WHET_PROFILE_ELF_MAPPINGS_H
#define WHET_PROFILE_ELF_MAPPINGS_H

#include "base/arena.h"

#include <stdint.h>

typedef struct {
    uint64_t start, size, offset, inode;
    char *path;
} MapRecord;

typedef VECTOR(MapRecord) Mappings;

/* From a copy of /proc/PID/maps, without inodes. */
Mappings mappings_read(Arena *arena, const char *path);

/* The last mapping that holds the address, since it hides earlier ones; or NULL. */
const MapRecord *mappings_find(const Mappings *mappings, uint64_t address);

#endif
