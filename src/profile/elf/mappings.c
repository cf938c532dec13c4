/* Which parts of which files a process has in its memory. */
#include "profile/elf/mappings.h"

#include "base/files.h"

#include <string.h>

/* start-end permissions offset device inode path */
Mappings mappings_read(Arena *arena, const char *path)
{
    Mappings mappings = {0};
    const char *text = file_read(arena, path, NULL);
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        char *at = NULL, *file = strchr(*line, '/');
        if (!file)
            continue;
        MapRecord map = {.start = g_ascii_strtoull(*line, &at, 16)};
        map.size = g_ascii_strtoull(at + 1, &at, 16) - map.start;
        map.offset = g_ascii_strtoull(at + strlen(" r-xp"), NULL, 16);
        map.path = arena_strdup(arena, file);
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
