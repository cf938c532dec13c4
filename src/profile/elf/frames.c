/* Addresses to source lines, by the debug information. */
#include "profile/elf/frames.h"

#include "base/files.h"
#include "profile/elf/binary.h"
#include "profile/elf/mappings.h"

#include <dwarf.h>

struct FrameFinder {
    Arena *arena, *results;
    Mappings mappings;
    GHashTable *binaries; /* by path */
    GHashTable *found;    /* by address */
};

FrameFinder *frames_finder(Arena *arena, Arena *results, Mappings mappings)
{
    FrameFinder *finder = ARENA_NEW(arena, FrameFinder);
    *finder = (FrameFinder){arena, results, mappings, arena_string_table(arena),
                            arena_pointer_table(arena)};
    return finder;
}

/* Clang writes no index of addresses, which libdw's own lookup needs. */
static bool find_unit(Dwarf *dwarf, Dwarf_Addr address, Dwarf_Die *unit)
{
    if (dwarf_addrdie(dwarf, address, unit) && dwarf_haspc(unit, address) == 1)
        return true;
    for (Dwarf_CU *at = NULL; dwarf_get_units(dwarf, at, &at, NULL, NULL, unit, NULL) == 0;)
        if (dwarf_haspc(unit, address) == 1)
            return true;
    return false;
}

static const char *full_path(Arena *arena, Dwarf_Die *unit, const char *path)
{
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    return path ? arena_strdup(arena, path_join(arena, folder ? folder : "/", path)) : NULL;
}

static void add_call_site(Arena *arena, Dwarf_Die *unit, Dwarf_Die *call, Frames *frames)
{
    Dwarf_Attribute attribute;
    Dwarf_Word file, line;
    Dwarf_Files *files;
    const char *name = dwarf_formstring(dwarf_attr_integrate(call, DW_AT_linkage_name, &attribute));
    frames->items[frames->count - 1].inlined = name ? arena_strdup(arena, name) : NULL;
    if (dwarf_formudata(dwarf_attr(call, DW_AT_call_file, &attribute), &file) != 0 ||
        dwarf_formudata(dwarf_attr(call, DW_AT_call_line, &attribute), &line) != 0 ||
        dwarf_getsrcfiles(unit, &files, NULL) != 0)
        return;
    Frame frame = frames->items[0];
    frame.file = full_path(arena, unit, dwarf_filesrc(files, file, NULL, NULL));
    frame.line = (int)line;
    frame.inlined = NULL;
    VECTOR_PUSH(arena, frames, frame);
}

/* Appends the inlined calls below `scope` that hold the address, and tells whether any scope there
 * does. Modules, and routines with others inside, hold code that is outside their own range. */
static bool add_inlined(Arena *arena, Dwarf_Die *unit, Dwarf_Die *scope, Dwarf_Addr address,
                        Frames *frames)
{
    Dwarf_Die child;
    for (int status = dwarf_child(scope, &child); status == 0;
         status = dwarf_siblingof(&child, &child)) {
        int tag = dwarf_tag(&child);
        bool is_call = tag == DW_TAG_inlined_subroutine;
        if (!is_call && tag != DW_TAG_subprogram && tag != DW_TAG_lexical_block &&
            tag != DW_TAG_module && tag != DW_TAG_namespace && tag != DW_TAG_structure_type &&
            tag != DW_TAG_class_type)
            continue;
        bool holds = dwarf_haspc(&child, address) == 1;
        if (is_call && !holds)
            continue;
        holds |= add_inlined(arena, unit, &child, address, frames);
        if (is_call)
            add_call_site(arena, unit, &child, frames);
        if (holds)
            return true;
    }
    return false;
}

static void describe(Arena *arena, Binary *binary, uint64_t address, Frames *frames)
{
    const BinarySymbol *routine = binary_symbol(binary, address);
    Frame *frame = &frames->items[0];
    frame->routine = routine ? arena_strdup(arena, routine->name) : NULL;
    Dwarf_Die unit;
    Dwarf_Line *line =
        find_unit(binary_dwarf(binary), address, &unit) ? dwarf_getsrc_die(&unit, address) : NULL;
    if (!line)
        return;
    frame->file = full_path(arena, &unit, dwarf_linesrc(line, NULL, NULL));
    frame->unit = full_path(arena, &unit, dwarf_diename(&unit));
    dwarf_lineno(line, &frame->line);
    add_inlined(arena, &unit, &unit, address, frames);
}

const Frames *frames_find(FrameFinder *finder, uint64_t address)
{
    Frames *frames = g_hash_table_lookup(finder->found, GSIZE_TO_POINTER(address));
    if (frames)
        return frames;
    frames = ARENA_NEW(finder->arena, Frames);
    g_hash_table_insert(finder->found, GSIZE_TO_POINTER(address), frames);
    const MapRecord *map = mappings_find(&finder->mappings, address);
    VECTOR_PUSH(
        finder->results, frames,
        (Frame){.module = map ? arena_strdup(finder->results, path_name(map->path)) : NULL});
    if (map && !g_hash_table_contains(finder->binaries, map->path))
        g_hash_table_insert(finder->binaries, map->path, binary_open(finder->arena, map->path));
    Binary *binary = map ? g_hash_table_lookup(finder->binaries, map->path) : NULL;
    if (binary)
        describe(finder->results, binary,
                 binary_address(binary, address - map->start + map->offset), frames);
    return frames;
}
