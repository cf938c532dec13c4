/* Addresses to source lines, by the debug information. */
#include "profile/elf/frames.h"

#include "base/files.h"

#include <dwarf.h>

struct FrameFinder {
    Arena *arena, *results;
    Mappings mappings;
    GHashTable *binaries; /* by path */
    GHashTable *names;    /* readable ones, by the linker's */
    GHashTable *found;    /* by address */
};

FrameFinder *frames_finder(Arena *arena, Arena *results, Mappings mappings)
{
    FrameFinder *finder = ARENA_NEW(arena, FrameFinder);
    *finder = (FrameFinder){arena,
                            results,
                            mappings,
                            arena_string_table(arena),
                            arena_string_table(arena),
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

/* Without template arguments, a result type, and what compilers add to the names of their clones.
 * A Fortran routine in a module is "module::routine". */
static const char *readable_name(Arena *arena, const char *linked)
{
    static const char *const edits[][2] = {
        {"(\\.(constprop|isra|part|cold|lto_priv|llvm)\\b.*|\\.\\d+|@.*)$|\\[abi:\\w+\\]", ""},
        {"(?<!operator|operator<)(<(?:[^<>]++|(?1))*>)|\\(anonymous namespace\\)::", ""},
        {"^(?:(?!operator)[^(])* (?=\\S)", ""},
        {"^__(?:ieee754_|GI_+(?:libc_)?)?([a-z]\\w*?)_(fma4?|avx|evex|sse|ssse|erms)\\w*$", "\\1"},
        {"^__(\\w+)_MOD_", "\\1::"},
    };
    char *name = binary_routine_name(&(BinarySymbol){.name = linked});
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_autofree char *before = name;
        g_autoptr(GRegex) regex = g_regex_new(edits[i][0], G_REGEX_RAW, 0, NULL);
        name = g_regex_replace(regex, before, -1, 0, edits[i][1], 0, NULL);
    }
    return arena_defer(arena, name, g_free);
}

static const char *name_of(FrameFinder *finder, const char *linked)
{
    if (linked && !g_hash_table_contains(finder->names, linked))
        g_hash_table_insert(finder->names, (void *)linked,
                            (void *)readable_name(finder->results, linked));
    return linked ? g_hash_table_lookup(finder->names, linked) : NULL;
}

static void add_call_site(FrameFinder *finder, Dwarf_Die *unit, Dwarf_Die *call, Frames *frames)
{
    Arena *arena = finder->results;
    Dwarf_Attribute attribute;
    Dwarf_Word file, line;
    Dwarf_Files *files;
    const char *name = dwarf_formstring(dwarf_attr_integrate(call, DW_AT_linkage_name, &attribute));
    Frame *inner = &frames->items[frames->count - 1];
    const char *outer = inner->name;
    inner->inlined = name ? arena_strdup(arena, name) : NULL;
    inner->name = name_of(finder, name ? name : dwarf_diename(call));
    if (dwarf_formudata(dwarf_attr(call, DW_AT_call_file, &attribute), &file) != 0 ||
        dwarf_formudata(dwarf_attr(call, DW_AT_call_line, &attribute), &line) != 0 ||
        dwarf_getsrcfiles(unit, &files, NULL) != 0)
        return;
    Frame frame = frames->items[0];
    frame.file = full_path(arena, unit, dwarf_filesrc(files, file, NULL, NULL));
    frame.line = (int)line;
    frame.inlined = NULL;
    frame.name = outer;
    VECTOR_PUSH(arena, frames, frame);
}

/* Appends the inlined calls below `scope` that hold the address, and tells whether any scope there
 * does. Modules, and routines with others inside, hold code that is outside their own range. */
static bool add_inlined(FrameFinder *finder, Dwarf_Die *unit, Dwarf_Die *scope, Dwarf_Addr address,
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
        holds |= add_inlined(finder, unit, &child, address, frames);
        if (is_call)
            add_call_site(finder, unit, &child, frames);
        if (holds)
            return true;
    }
    return false;
}

static void describe(FrameFinder *finder, Binary *binary, uint64_t address, Frames *frames)
{
    Arena *arena = finder->results;
    const BinarySymbol *routine = binary_symbol(binary, address);
    Frame *frame = &frames->items[0];
    frame->routine = routine ? arena_strdup(arena, routine->name) : NULL;
    frame->name = name_of(finder, frame->routine);
    Dwarf_Die unit;
    Dwarf_Line *line =
        find_unit(binary_dwarf(binary), address, &unit) ? dwarf_getsrc_die(&unit, address) : NULL;
    if (!line)
        return;
    frame->file = full_path(arena, &unit, dwarf_linesrc(line, NULL, NULL));
    frame->unit = full_path(arena, &unit, dwarf_diename(&unit));
    dwarf_lineno(line, &frame->line);
    add_inlined(finder, &unit, &unit, address, frames);
}

static Binary *binary_of(FrameFinder *finder, const MapRecord *map)
{
    if (map && !g_hash_table_contains(finder->binaries, map->path))
        g_hash_table_insert(finder->binaries, map->path, binary_open(finder->arena, map->path));
    return map ? g_hash_table_lookup(finder->binaries, map->path) : NULL;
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
    Binary *binary = binary_of(finder, map);
    if (binary)
        describe(finder, binary, binary_address(binary, address - map->start + map->offset),
                 frames);
    return frames;
}

const Binary *frames_binary(FrameFinder *finder, uint64_t address, uint64_t *offset)
{
    const MapRecord *map = mappings_find(&finder->mappings, address);
    *offset = map ? address - map->start + map->offset : 0;
    return binary_of(finder, map);
}
