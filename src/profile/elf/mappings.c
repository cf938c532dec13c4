/* Which parts of which files a process has in its memory. */
#include "profile/elf/mappings.h"

#include "base/files.h"

#include <string.h>

/* start-end permissions offset device inode path */
Mappings mappings_read(Arena *arena, const char *path, MappingKind kind)
{
    Mappings mappings = {0};
    const char *text = file_read(arena, path, NULL);
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, " ", 6);
        if (g_strv_length(fields) < 6 ||
            !(kind == MAPPING_CODE ? strchr(fields[1], 'x') : strchr(fields[5], '/')))
            continue;
        char *end = NULL;
        MapRecord map = {.start = g_ascii_strtoull(fields[0], &end, 16),
                         .offset = g_ascii_strtoull(fields[2], NULL, 16),
                         .inode = g_ascii_strtoull(fields[4], NULL, 10),
                         .path = arena_strdup(arena, g_strchug(fields[5]))};
        map.size = g_ascii_strtoull(end + 1, NULL, 16) - map.start;
        VECTOR_PUSH(arena, &mappings, map);
    }
    return mappings;
}

const MapRecord *mappings_find(const Mappings *mappings, uint64_t address)
{
    for (int i = mappings->count - 1; i >= 0; i--)
        if (address - mappings->items[i].start < mappings->items[i].size)
            return &mappings->items[i];
    return NULL;
}
