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

typedef enum {
    MAPPING_FILE, /* backed by a file */
    MAPPING_CODE, /* executable, with or without a file */
} MappingKind;

/* The mappings of one kind, from /proc/PID/maps or a copy of it. */
Mappings mappings_read(Arena *arena, const char *path, MappingKind kind);

/* The last mapping that holds the address, since it hides earlier ones; or NULL. */
const MapRecord *mappings_find(const Mappings *mappings, uint64_t address);

#endif
